// Draws a laid-out graph as SVG, and pans and zooms it.

const READABLE_SCALE = 0.7;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function shape(tag, attributes, ...children) {
    const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.append(...children);
    return element;
}

/**
 * A curve with an arrowhead. One that leads up swings out to the side.
 * @param {Place} from
 * @param {Place} to
 */
function linkPath(from, to) {
    const startY = from.y + NODE_HEIGHT;
    const endX = to.x + clamp((from.x - to.x) / 6, -to.width / 3, to.width / 3);
    const rises = to.y < startY;
    const swing = rises ? Math.max(from.width, to.width) : 0;
    const bend = rises ? 70 : Math.min((to.y - startY) / 2, 80);
    return `M${from.x} ${startY}C${from.x + swing} ${startY + bend} ${endX + swing} ${to.y - bend} ${endX} ${to.y}` +
        'm-3 -6l3 6l3 -6';
}

/** @param {IrNode} node @param {Place} place */
function nodeShape({id, text, group, change}, {x, y, width}) {
    const label = text.length > MAX_LABEL_LETTERS ? `${text.slice(0, MAX_LABEL_LETTERS - 1)}…` : text;
    return shape('g', {class: `node ${group} ${change}`, 'data-id': id, transform: `translate(${x} ${y})`},
        shape('rect', {x: -width / 2, width, height: NODE_HEIGHT, rx: 4}), shape('text', {y: 16}, label));
}

class GraphCanvas {
    /** @param {(id: number | null, adding: boolean) => void} picked */
    constructor(picked) {
        this.scene = shape('g', {});
        this.element = make('div', {className: 'graph'}, shape('svg', {}, this.scene));
        /** @type {Map<number, Place>} */
        this.places = new Map();
        /** @type {[IrNode, Element][]} */
        this.nodes = [];
        /** @type {[IrLink, Element][]} */
        this.links = [];
        /** @type {Map<number, {x: number, y: number}>} */
        this.pointers = new Map();
        this.left = this.top = 0;
        this.scale = 1;
        this.listen(picked);
    }

    /** @param {(id: number | null, adding: boolean) => void} picked */
    listen(picked) {
        const {element} = this;
        let dragged = 0;
        element.onpointerdown = ({pointerId, clientX, clientY, isPrimary}) => {
            if (isPrimary) {
                this.pointers.clear();
                dragged = 0;
            }
            this.pointers.set(pointerId, {x: clientX, y: clientY});
        };
        element.onpointermove = event => {
            if (event.buttons) dragged += this.follow(event);
        };
        element.onpointerup = element.onpointercancel = ({pointerId}) => this.pointers.delete(pointerId);
        element.onclick = event => {
            const node = /** @type {Element} */ (event.target).closest('.node');
            if (dragged < 4)
                picked(node && Number(node.getAttribute('data-id')), event.ctrlKey || event.metaKey || event.shiftKey);
        };
        element.addEventListener('wheel', event => {
            if (!event.ctrlKey && document.activeElement !== element) return;
            event.preventDefault();
            const box = element.getBoundingClientRect();
            this.zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, event.clientX - box.left, event.clientY - box.top);
        }, {passive: false});
    }

    /**
     * One pointer pans, and two also zoom about each other. Returns how far this one moved.
     * @param {PointerEvent} event
     */
    follow({pointerId, clientX: x, clientY: y}) {
        const last = this.pointers.get(pointerId), {size} = this.pointers;
        if (!last) return 0;
        const other = [...this.pointers.values()].find(each => each !== last);
        this.pointers.set(pointerId, {x, y});
        this.pan((x - last.x) / size, (y - last.y) / size);
        if (other) {
            const box = this.element.getBoundingClientRect();
            const factor = Math.hypot(x - other.x, y - other.y) / Math.hypot(last.x - other.x, last.y - other.y);
            this.zoom(factor || 1, (x + other.x) / 2 - box.left, (y + other.y) / 2 - box.top);
        }
        return Math.hypot(x - last.x, y - last.y);
    }

    /** @param {IrView} view */
    show(view) {
        this.places = layOut(view);
        const placeOf = (/** @type {number} */ id) => /** @type {Place} */ (this.places.get(id));
        this.nodes = view.nodes.map(node => [node, nodeShape(node, placeOf(node.id))]);
        this.links = view.links.map(link => [link, shape('path', {
            class: `link ${link.kind} ${link.removed ? 'removed' : ''}`,
            d: linkPath(placeOf(link.from), placeOf(link.to)),
        })]);
        this.scene.replaceChildren();
        for (const [, element] of [...this.links, ...this.nodes]) this.scene.append(element);
        this.fit(READABLE_SCALE);
    }

    /** @param {Set<number>} selected */
    highlight(selected) {
        for (const [{id}, element] of this.nodes) element.classList.toggle('selected', selected.has(id));
        for (const [{from, to}, element] of this.links)
            element.classList.toggle('selected', selected.has(from) || selected.has(to));
    }

    /** @param {number} right @param {number} down */
    pan(right, down) {
        this.left += right;
        this.top += down;
        this.scene.setAttribute('transform', `translate(${this.left} ${this.top}) scale(${this.scale})`);
    }

    /** @param {number} factor */
    zoom(factor, x = this.element.clientWidth / 2, y = this.element.clientHeight / 2) {
        const change = clamp(this.scale * factor, 0.002, 4) / this.scale;
        this.scale *= change;
        this.pan((x - this.left) * (1 - change), (y - this.top) * (1 - change));
    }

    /** Shows the whole graph, or its top if that would take less than `minScale`. */
    fit(minScale = 0) {
        const places = [...this.places.values()], {clientWidth, clientHeight} = this.element;
        const [left, right] = extent(places.map(({x, width}) => [x - width / 2, x + width / 2]));
        const bottom = extent([places.map(place => place.y)])[1] + NODE_HEIGHT;
        this.scale = clamp(Math.min((clientWidth - 24) / (right - left), (clientHeight - 24) / bottom), minScale, 1);
        this.left = (clientWidth - (left + right) * this.scale) / 2;
        this.top = 12;
        this.pan(0, 0);
    }

    /** @param {number} id */
    centre(id) {
        const place = this.places.get(id);
        if (!place) return;
        this.scale = Math.max(this.scale, READABLE_SCALE);
        this.left = this.element.clientWidth / 2 - place.x * this.scale;
        this.top = this.element.clientHeight / 2 - place.y * this.scale;
        this.pan(0, 0);
    }
}
