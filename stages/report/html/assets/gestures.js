// What a mouse and fingers do to a plot. The browser keeps a swipe up or down, which scrolls the page.

const DRAG_PIXELS = 4;
const DOUBLE_CLICK_MS = 400;

function plotHelp() {
    const hasLinks = plots.some(plot => plot.chart.links.length);
    return make('p', {className: 'remark help'}, matchMedia('(pointer: coarse)').matches
        ? 'In a chart: tap for values, pinch to zoom, drag sideways to pan.'
        : 'In a chart: drag to zoom, Shift-drag to pan, double-click to reset. '
            + 'Keys: + − 0, ← → for values, Shift ← → to pan.'
            + (hasLinks ? ' A click or Enter opens a build’s run.' : ''));
}

class Gestures {
    /** @param {Plot} plot */
    constructor(plot) {
        this.plot = plot;
        /**
         * Each pointer that is down: the x that it took hold of, and its first and present pixel.
         * @type {Map<number, {x: number, first: number, now: number}>}
         */
        this.grips = new Map();
        this.isTouch = false;
        this.isPan = false;
        this.hasMoved = false;
        this.pendingClick = 0;
        this.selection = make('div', {className: 'selection', hidden: true});
        const {frame} = plot;
        frame.append(this.selection);
        frame.onpointerdown = event => this.press(event);
        frame.onpointermove = event => this.move(event);
        frame.onpointerup = frame.onpointercancel = event => this.release(event);
        frame.onpointerleave = event => event.pointerType === 'touch' || plot.dropCursor();
        frame.onclick = event => this.click(event);
        frame.ondblclick = () => {
            clearTimeout(this.pendingClick);
            plot.moveTo(plot.whole);
        };
        frame.addEventListener('wheel', event => {
            if (!event.ctrlKey) return;
            event.preventDefault();
            plot.zoom(event.deltaY < 0 ? 0.8 : 1.25);
        }, {passive: false});
    }

    /** @param {PointerEvent} event */
    press({button: pressed, pointerId, pointerType, clientX, shiftKey}) {
        const {plot} = this;
        if (pressed || !plot.graph) return;
        clearTimeout(this.pendingClick);
        this.isTouch = pointerType === 'touch';
        this.isPan = this.isTouch ? plot.span !== plot.whole : shiftKey;
        this.hasMoved = this.grips.size > 0;
        this.grips.set(pointerId, {x: plot.xAt(clientX), first: clientX, now: clientX});
        plot.frame.setPointerCapture(pointerId);
    }

    /** @param {PointerEvent} event */
    move(event) {
        const {plot} = this, grip = this.grips.get(event.pointerId);
        if (!grip) return plot.pointAt(event, false);
        grip.now = event.clientX;
        this.hasMoved = this.hasMoved || Math.abs(grip.now - grip.first) > DRAG_PIXELS;
        if (!this.hasMoved) return;
        if (this.grips.size > 1) return this.pinch();
        if (this.isPan) return plot.moveWithin(plot.span[0] + grip.x - plot.xAt(grip.now), plot.width());
        plot.pointAt(event, this.isTouch);
        this.selection.hidden = this.isTouch;
        const [left, right] = this.selected(grip).map(x => plot.pixelOf(x));
        Object.assign(this.selection.style, {left: `${left}px`, width: `${right - left}px`});
    }

    /** @param {{x: number, now: number}} grip */
    selected({x, now}) {
        return extent([[x, this.plot.xAt(now)].map(end => clamp(end, ...this.plot.span))]);
    }

    /** Keeps under each finger the x that it took hold of. */
    pinch() {
        const {plot} = this, [one, other] = this.grips.values();
        const factor = (other.x - one.x) / (plot.xAt(other.now) - plot.xAt(one.now));
        this.isPan = true;
        plot.dropCursor();
        if (factor > 0 && isFinite(factor))
            plot.moveWithin(one.x - (plot.xAt(one.now) - plot.span[0]) * factor, plot.width() * factor);
    }

    /** @param {PointerEvent} event */
    release({pointerId, type}) {
        const grip = this.grips.get(pointerId), wasSelecting = !this.selection.hidden;
        this.grips.delete(pointerId);
        this.selection.hidden = true;
        if (type === 'pointercancel') this.plot.dropCursor();
        else if (grip && wasSelecting) {
            const [low, high] = this.selected(grip);
            this.plot.moveWithin(low, high - low);
        }
    }

    /**
     * A link opens only once the click cannot be half of a double-click. A tap reads, and opens nothing.
     * @param {MouseEvent} event
     */
    click(event) {
        if (this.hasMoved) return;
        this.plot.pointAt(event, this.isTouch);
        this.plot.pick();
        const link = this.plot.link();
        if (link && !this.isTouch) this.pendingClick = setTimeout(() => location.assign(link), DOUBLE_CLICK_MS);
    }
}
