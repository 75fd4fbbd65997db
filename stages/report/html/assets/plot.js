// A plot over a numeric x, on dygraphs: zoom, pan and the cursor. Plots with the same x axis move
// together. dygraphs takes labels as HTML, so it gets no user's text but through asHtml().

const AXIS_WIDTH = 84;
const CURSOR_STEPS = 100;

/** @type {Plot[]} */
const plots = [];

/** @param {string} text */
function asHtml(text) {
    return make('span', {}, text).innerHTML;
}

/**
 * The last index whose value is at most `x`, or -1.
 * @param {number[]} values
 * @param {number} x
 */
function indexBefore(values, x) {
    let low = -1, high = values.length;
    while (high - low > 1) {
        const middle = (low + high) >> 1;
        if (values[middle] <= x) low = middle;
        else high = middle;
    }
    return low;
}

/** @param {ChartBlock} chart @returns {Span} */
function wholeSpan(chart) {
    if (chart.categories.length) return [-0.5, chart.categories.length - 0.5];
    const drawn = chart.series.filter(series => series.style !== 'rule' || series.x.length > 1);
    const [low, high] = axisSpan(chart.x, extent(drawn.map(series => series.x)));
    return high > low ? [low, high] : [low - 0.5, low + 0.5];
}

/**
 * As many of the names as fit.
 * @param {string[]} names
 */
function categoryTicker(names) {
    const width = 16 + 7 * Math.min(extent([names.map(name => name.length)])[1], 12);
    /** @param {number} low @param {number} high @param {number} pixels */
    return (low, high, pixels) => {
        const every = Math.max(Math.ceil((high - low) * width / pixels), 1);
        return names.map((name, v) => ({v, label: asHtml(name)}))
            .filter(({v}) => v >= low && v <= high && (names.length - 1 - v) % every === 0);
    };
}

class Plot {
    /** @param {ChartBlock} chart @param {(chart: ChartBlock, redraw: () => void) => PlotKind} kindOf */
    constructor(chart, kindOf) {
        this.chart = chart;
        this.kind = kindOf(chart, () => this.restyle());
        this.whole = wholeSpan(chart);
        /** The span to show, which a plot out of sight draws later. */
        this.span = this.whole;
        this.drawn = this.whole;
        this.inSight = false;
        this.cursor = NaN;
        /** @type {Dygraph | null} */
        this.graph = null;
        this.surface = make('div', {className: 'surface'});
        this.surface.style.height = `${this.kind.height}px`;
        this.hairline = make('div', {className: 'hairline', hidden: true});
        this.frame = make('div', {className: 'plot'}, this.surface, this.hairline);
        this.strip = new ShadeStrip(chart.shades, span => this.moveTo(span));
        this.range = liveLine('range');
        this.reset = button('Reset zoom', () => this.moveTo(this.whole));
        /** @type {(span: Span) => void} */
        this.onFollow = () => {};
        this.follow(this.whole);
        this.listen();
        plots.push(this);
    }

    element() {
        const {chart} = this;
        const titles = chart.type === 'lines' ? chart.y.map(axis => make('span', {}, heading(axis))) : [];
        const thinned = chart.series.some(series => series.thinned);
        const element = figure(chart, make('div', {className: 'ends remark'}, ...titles),
            this.strip.element, this.frame,
            make('div', {className: 'tools under remark'}, heading(chart.x), this.range, this.reset),
            this.kind.legend,
            remark(thinned ? 'Thinned to the lowest, highest and last value of each short stretch.' : null));
        element.classList.toggle('half', chart.links.length > 0);
        return element;
    }

    listen() {
        const {frame} = this;
        new IntersectionObserver(entries => {
            this.inSight = entries[entries.length - 1].isIntersecting;
            this.draw();
        }, {rootMargin: '400px'}).observe(frame);
        new ResizeObserver(() => this.graph && this.graph.resize()).observe(frame);
        darkScheme.addEventListener('change', () => this.restyle());
        frame.onmousemove = event => this.pointAt(event);
        frame.onmouseleave = frame.onblur = () => this.dropCursor();
        frame.addEventListener('wheel', event => {
            if (!event.ctrlKey) return;
            event.preventDefault();
            this.zoom(event.deltaY < 0 ? 0.8 : 1.25);
        }, {passive: false});
        takeKeys(frame, this.chart.title, {
            '+': () => this.zoom(0.5),
            '=': () => this.zoom(0.5),
            '-': () => this.zoom(2),
            '0': () => this.moveTo(this.whole),
            ArrowLeft: event => event.shiftKey ? this.pan(-0.25) : this.stepCursor(-1),
            ArrowRight: event => event.shiftKey ? this.pan(0.25) : this.stepCursor(1),
            Enter: () => this.openLink(),
        });
    }

    restyle() {
        if (this.graph) this.graph.updateOptions(this.options());
    }

    options() {
        const options = this.kind.options();
        const {categories} = this.chart;
        options.axes.x = categories.length
            ? {ticker: categoryTicker(categories), drawGrid: false, axisLabelWidth: 90}
            : {axisLabelFormatter: (/** @type {number} */ x) => String(Number(x.toPrecision(10)))};
        const {underlayCallback} = options;
        return Object.assign(options, {
            /** @param {CanvasRenderingContext2D} canvas @param {Area} area @param {Dygraph} graph */
            underlayCallback: (canvas, area, graph) => {
                this.strip.draw(canvas, area, graph);
                if (underlayCallback) underlayCallback(canvas, area, graph);
            },
            legend: 'never',
            highlightCircleSize: 0,
            drawHighlightPointCallback: () => {},
            axisLabelFontSize: 12,
            gridLineColor: darkScheme.matches ? '#555c66' : '#b8bec6',
            axisLineColor: '#8a919b',
            panEdgeFraction: 1e-9,
            dateWindow: this.span.slice(),
            drawCallback: (/** @type {Dygraph} */ graph) => this.noticeDrag(graph.xAxisRange()),
            // A drag up or down would zoom y, which the other plots cannot follow.
            zoomCallback: () => this.restyle(),
            clickCallback: () => this.openLink(),
        });
    }

    draw() {
        if (!this.inSight || (this.graph && this.drawn === this.span)) return;
        this.drawn = this.span;
        if (this.graph) this.graph.updateOptions({dateWindow: this.span.slice()});
        else this.graph = new Dygraph(this.surface, this.kind.rows, this.options());
    }

    /** @param {Span} span What dygraphs has just drawn. */
    noticeDrag([low, high]) {
        if (low === this.drawn[0] && high === this.drawn[1]) return;
        this.drawn = /** @type {Span} */ ([low, high]);
        this.moveTo(this.drawn);
    }

    peers() {
        const {x, categories} = this.chart;
        if (categories.length) return [this];
        return plots.filter(({chart}) => !chart.categories.length && heading(chart.x) === heading(x));
    }

    /** @param {Span} span */
    moveTo(span) {
        const isWhole = span[1] - span[0] >= (this.whole[1] - this.whole[0]) * (1 - 1e-6);
        for (const plot of this.peers()) plot.follow(isWhole ? plot.whole : span);
    }

    /** @param {Span} span */
    follow(span) {
        this.span = span;
        this.reset.hidden = span === this.whole;
        const silent = span === this.whole || this.chart.categories.length;
        this.range.textContent = silent ? '' : span.map(x => FINE.format(x)).join(' to ');
        this.hairline.hidden = true;
        this.draw();
        this.onFollow(span);
    }

    /** @param {number} low @param {number} width */
    moveWithin(low, width) {
        const start = Math.max(Math.min(low, this.whole[1] - width), this.whole[0]);
        this.moveTo([start, start + width]);
    }

    /**
     * Keeps the cursor, or else the middle, in its place.
     * @param {number} factor
     */
    zoom(factor) {
        const [low, high] = this.span;
        const fixed = this.cursor >= low && this.cursor <= high ? this.cursor : (low + high) / 2;
        if ((high - low) * factor > (this.whole[1] - this.whole[0]) * 1e-8)
            this.moveWithin(fixed - (fixed - low) * factor, (high - low) * factor);
    }

    /** @param {number} share */
    pan(share) {
        const [low, high] = this.span;
        this.moveWithin(low + (high - low) * share, high - low);
    }

    /** @param {MouseEvent} event */
    pointAt(event) {
        if (!this.graph) return;
        const box = this.frame.getBoundingClientRect();
        const x = this.graph.toDataXCoord(event.clientX - box.left);
        if (x < this.span[0] || x > this.span[1]) this.dropCursor();
        else this.putCursor(x, this.graph.toDataYCoord(event.clientY - box.top), event.clientY);
    }

    /** @param {number} direction */
    stepCursor(direction) {
        const [low, high] = this.span;
        const step = this.chart.categories.length ? 1 : (high - low) / CURSOR_STEPS;
        const x = isNaN(this.cursor) ? (low + high) / 2 : this.cursor + direction * step;
        this.putCursor(clamp(x, low, high), null, this.frame.getBoundingClientRect().top);
    }

    /** @param {number} x @param {number | null} y @param {number} tipTop */
    putCursor(x, y, tipTop) {
        if (!this.graph) return;
        const {categories, links} = this.chart;
        const at = categories.length ? clamp(Math.round(x), 0, categories.length - 1) : x;
        this.cursor = at;
        for (const {graph, hairline, span, inSight} of this.peers()) {
            hairline.hidden = !inSight || at < span[0] || at > span[1];
            if (graph) hairline.style.left = `${graph.toDomXCoord(at)}px`;
        }
        this.frame.classList.toggle('linked', Boolean(links[at]));
        showTip(this.frame.getBoundingClientRect().left + this.graph.toDomXCoord(at), tipTop,
            categories.length ? categories[at]
                : [`${FINE.format(at)} ${this.chart.x.unit || ''}`, ...this.strip.namesAt(at)].join(', '),
            this.kind.read(at, y));
    }

    dropCursor() {
        this.cursor = NaN;
        for (const plot of this.peers()) plot.hairline.hidden = true;
        hideTip();
    }

    openLink() {
        const link = this.chart.links[this.cursor];
        if (link) location.assign(link);
    }
}
