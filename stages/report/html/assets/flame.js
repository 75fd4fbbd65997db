// A flame graph with zoom and search. Its root is at the top, where it stays as the depth changes.

const FLAME_ROW = matchMedia('(pointer: coarse)').matches ? 26 : 18;
const MAX_FLAME_ROWS = 400; // below the zoomed frame and above it: a canvas has a greatest height
const MAX_VANISHED = 5;

class Flame {
    /** @param {FlameBlock} chart */
    constructor(chart) {
        this.chart = chart;
        this.largestChange = extent([[0], chart.boxes.map(box => box[0] && Math.abs(Number(box[3])))])[1];
        this.root = frameTree(chart, this.largestChange);
        this.differential = chart.boxes.some(box => box[3] !== null);
        this.zoomed = this.root;
        this.current = this.root;
        this.sought = '';
        /** @type {{frame: Frame, left: number, top: number, width: number}[]} */
        this.drawn = [];
        this.canvas = make('canvas');
        this.frame = make('div', {className: 'flame'}, this.canvas);
        this.found = liveLine('found');
        this.place = liveLine('place remark');
        this.listen();
    }

    element() {
        const {chart, largestChange} = this, most = this.amount(largestChange);
        return figure(chart,
            make('div', {className: 'tools'}, searchBox('Function or library', text => this.search(text)),
                this.found, button('Reset zoom', () => this.zoom(this.root))),
            this.frame, largestChange ? rampKey(chart.ramp, `${most} less`, `${most} more`) : null,
            this.place, remark(this.vanished()));
    }

    /** The heaviest functions that only the earlier profile has. They have no width, so nothing else shows them. */
    vanished() {
        /** @type {Map<string, number>} */
        const weights = new Map();
        const present = new Set();
        walkFrames(this.root, frame => {
            if (frame.width > 0) present.add(frame.name);
            return frame.width > 0;
        });
        walkFrames(this.root, ({name, before, merged}) => {
            if (present.has(name) || merged) return true;
            weights.set(name, (weights.get(name) || 0) + Number(before));
            return false;
        });
        const named = [...weights].sort((a, b) => b[1] - a[1]).slice(0, MAX_VANISHED)
            .map(([name, weight]) => `${name} (was ${this.amount(weight)})`);
        if (weights.size > named.length) named.push(`and ${weights.size - named.length} more`);
        return named.length ? `Gone: ${named.join(', ')}` : null;
    }

    listen() {
        const {canvas} = this;
        whenPlaced.push(() => this.draw());
        addEventListener('resize', () => this.draw());
        canvas.onpointermove = event => {
            const frame = this.frameAt(event);
            if (frame && event.pointerType !== 'touch') this.explain(frame, event.clientX, event.clientY);
            else hideTip();
        };
        // A finger cannot hover, so the line under the graph reads the frame that it tapped.
        canvas.onclick = event => this.zoom(this.frameAt(event) || this.zoomed);
        canvas.onpointerleave = this.frame.onblur = hideTip;
        takeKeys(this.frame, this.chart.title, {
            ArrowUp: () => this.goTo(this.current.parent),
            ArrowDown: () => this.goTo(this.callees(this.current).sort((a, b) => b.width - a.width)[0]),
            ArrowLeft: () => this.goTo(this.sibling(-1)),
            ArrowRight: () => this.goTo(this.sibling(1)),
            Enter: () => this.zoom(this.current),
            Escape: () => this.zoom(this.root),
        });
    }

    /** @param {MouseEvent} event */
    frameAt({offsetX, offsetY}) {
        const hit = this.drawn.find(({left, top, width}) =>
            offsetX >= left && offsetX < left + width && offsetY >= top && offsetY < top + FLAME_ROW);
        return hit && hit.frame;
    }

    /**
     * Those that can be drawn.
     * @param {Frame} frame
     */
    callees(frame) {
        return frame.children.filter(child => child.width > 0);
    }

    /** @param {number} direction */
    sibling(direction) {
        const {parent} = this.current;
        const siblings = parent ? this.callees(parent) : [];
        return siblings[siblings.indexOf(this.current) + direction];
    }

    /** @param {Frame | null | undefined} frame */
    goTo(frame) {
        if (!frame) return;
        this.current = frame;
        this.draw();
        if (!this.drawn.some(each => each.frame === frame)) this.zoom(frame);
        const {left = 0, top = 0} = this.drawn.find(each => each.frame === frame) || {};
        this.scrollTo(top, FLAME_ROW);
        const box = this.canvas.getBoundingClientRect();
        this.explain(frame, box.left + left, box.top + top + FLAME_ROW);
    }

    /** @param {number} top @param {number} height */
    scrollTo(top, height) {
        this.frame.scrollTop = clamp(this.frame.scrollTop, top + height - this.frame.clientHeight, top);
    }

    /** @param {number} width */
    amount(width) {
        const {unit} = this.chart.x;
        return unit === '%' ? `${numberText(width)}%` : quantity(width, unit);
    }

    /**
     * With its share of the whole, unless it is one.
     * @param {number} width
     */
    share(width) {
        if (this.chart.x.unit === '%' || !this.root.width) return this.amount(width);
        return `${this.amount(width)} (${numberText(100 * width / this.root.width)}%)`;
    }

    /** @param {Frame} frame @returns {Reading[]} */
    readings(frame) {
        const {width, before, library, merged} = frame;
        const readings = [{name: 'total', text: this.share(width)}];
        if (!merged) readings.push({name: 'self', text: this.share(selfWidth(frame))});
        if (before !== null) {
            const change = withoutRounding(width - before, width);
            readings.push({name: 'before', text: this.amount(before)},
                {name: 'change', text: (change > 0 ? '+' : '') + this.amount(change)});
        }
        return library ? [{name: 'library', text: fileName(library)}, ...readings] : readings;
    }

    /** @param {Frame} frame @param {number} x @param {number} y */
    explain(frame, x, y) {
        showTip(x, y, frame.name, this.readings(frame));
    }

    /** @param {Frame} frame */
    zoom(frame) {
        this.zoomed = this.current = frame;
        const readings = this.readings(frame).map(({name, text}) => `${name} ${text}`);
        this.place.textContent = frame === this.root ? '' : `${frame.name}: ${readings.join(', ')}`;
        this.draw();
    }

    /** @param {string} text */
    search(text) {
        const {matched, unknown} = searchFrames(this.root, text), {width, before} = sumOfFrames(matched);
        const unseen = sumOfFrames(unknown).width;
        const was = this.differential ? `, was ${this.amount(before)}` : '';
        const result = matched.length ? `Matched ${this.share(width)}${was}` : 'No match';
        this.sought = text;
        this.found.textContent =
            text && (unseen ? `${result}. Narrow frames, ${this.amount(unseen)} in all, may hold more` : result);
        this.draw();
        const [widest] = this.drawn.filter(({frame}) => frameMatches(frame, text)).sort((a, b) => b.width - a.width);
        if (widest) this.scrollTo(widest.top, 3 * FLAME_ROW);
    }

    /**
     * Places the frames wide enough to see.
     * @param {number} pixels
     */
    arrange(pixels) {
        const {zoomed} = this, scale = pixels / zoomed.width;
        const firstRow = Math.max(zoomed.depth - MAX_FLAME_ROWS, 0);
        const topOf = (/** @type {Frame} */ frame) => (frame.depth - firstRow) * FLAME_ROW;
        this.drawn = [];
        for (let frame = zoomed.parent; frame && frame.depth >= firstRow; frame = frame.parent)
            this.drawn.push({frame, left: 0, top: topOf(frame), width: pixels});
        walkFrames(zoomed, frame => {
            const width = frame.width * scale;
            if (!(width >= 0.4) || frame.depth > zoomed.depth + MAX_FLAME_ROWS) return false;
            this.drawn.push({frame, left: (frame.start - zoomed.start) * scale, top: topOf(frame), width});
            return true;
        });
    }

    draw() {
        const {canvas} = this, pixels = this.frame.clientWidth;
        this.arrange(pixels);
        const height = extent([this.drawn.map(each => each.top)])[1] + FLAME_ROW;
        canvas.style.height = `${height}px`;
        canvas.width = pixels * devicePixelRatio;
        canvas.height = height * devicePixelRatio;
        const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
        pen.scale(devicePixelRatio, devicePixelRatio);
        pen.font = '11px monospace';
        const letter = pen.measureText('m').width;
        for (const {frame, left, top, width} of this.drawn) {
            const colour = frameMatches(frame, this.sought) ? '#a626c9' : frame.colour;
            pen.globalAlpha = frame.depth < this.zoomed.depth ? 0.6 : 1;
            pen.fillStyle = colour;
            pen.fillRect(left, top, width > 2 ? width - 1 : width, FLAME_ROW - 1);
            pen.fillStyle = pen.strokeStyle = lightness(colour) < 140 ? '#fff' : '#000';
            if (frame === this.current) pen.strokeRect(left + 1, top + 1, width - 3, FLAME_ROW - 3);
            const room = Math.floor((width - 6) / letter), {name} = frame;
            const label = name.length > room ? `${name.slice(0, room - 1)}…` : name;
            if (room >= 3) pen.fillText(label, left + 3, top + FLAME_ROW / 2 + 3, width - 6);
        }
    }
}

/** @param {FlameBlock} chart */
VIEWS.flame = chart => chart.boxes.length ? new Flame(chart).element() : figure(chart, remark('No data.'));
