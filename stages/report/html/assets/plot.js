// A plot over a numeric x, on dygraphs: zoom, pan and the cursor. Plots with the same x axis move
// together. dygraphs takes labels as HTML, so it gets no user's text but through asHtml().

const LONGEST_TICK = 12;
const MAX_READINGS = 24;
const CURSOR_STEPS = 100;

/** @type {Plot[]} */
const plots = [];

/** @param {string} text */
function asHtml(text) {
    return make('span', {}, text).innerHTML;
}

/**
 * Wide plots keep room for an axis on both sides, so that they line up.
 * @param {ChartBlock} chart
 */
function axisWidth(chart) {
    return isNarrow() || chart.links.length ? 44 : 84;
}

/** @param {ChartBlock} chart */
function rightMargin(chart) {
    return chart.links.length ? 30 : isNarrow() ? 12 : axisWidth(chart) + 11;
}

/** @param {ChartBlock} chart */
function failureMarks({series}) {
    return series.filter(({alarming, style}) => alarming && style === 'marks');
}

/**
 * The rows of a plot that paints itself.
 * @param {Span} span
 */
function noRows(span) {
    return span.map(x => [x, null]);
}

/** @param {ChartBlock} chart @returns {Span} */
function wholeSpan(chart) {
    if (chart.categories.length) return [-0.5, chart.categories.length - 0.5];
    const drawn = chart.series.filter(series => series.style !== 'rule' || series.x.length > 1);
    const [low, high] = axisSpan(chart.x, extent(drawn.map(series => series.x)));
    return high > low ? [low, high] : [low - 0.5, low + 0.5];
}

/**
 * Builds tend to differ at the end of their names, and commits at the start.
 * @param {string} name
 */
function tickName(name) {
    const letters = [...name], half = LONGEST_TICK / 2;
    if (letters.length > LONGEST_TICK) letters.splice(half - 1, letters.length - LONGEST_TICK + 1, '…');
    return letters.join('');
}

/**
 * As many of the names as fit.
 * @param {string[]} names
 */
function categoryTicker(names) {
    const width = 16 + 7 * Math.min(extent([names.map(name => name.length)])[1], LONGEST_TICK);
    /** @param {number} low @param {number} high @param {number} pixels */
    return (low, high, pixels) => {
        const every = Math.max(Math.ceil((high - low) * width / pixels), 1);
        return names.map((name, v) => ({v, label: asHtml(tickName(name))}))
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
        this.isStale = true;
        this.inSight = false;
        /** @type {Cursor | null} */
        this.cursor = null;
        /** @type {Dygraph | null} */
        this.graph = null;
        this.surface = make('div', {className: 'surface'});
        this.surface.style.height = `${this.kind.height}px`;
        this.hairline = make('div', {className: 'hairline', hidden: true});
        this.frame = make('div', {className: 'plot'}, this.surface, this.hairline);
        this.strip = new ShadeStrip(chart.shades, span => this.moveTo(span));
        this.range = liveLine('range');
        this.reset = button('Reset zoom', () => this.moveTo(this.whole));
        /** The way to a tapped build's run. */
        this.opener = make('a', {hidden: true});
        /** @type {(span: Span) => void} */
        this.onFollow = () => {};
        this.follow(this.whole);
        this.listen();
        plots.push(this);
    }

    element() {
        const {chart} = this;
        const titles = chart.type === 'lines' ? chart.y.map(axis => make('span', {}, heading(axis))) : [];
        const element = figure(chart, make('div', {className: 'ends remark'}, ...titles),
            this.strip.element, this.frame,
            make('div', {className: 'tools under remark'}, heading(chart.x), this.range, this.reset, this.opener),
            this.kind.legend, thinningRemark(chart));
        element.classList.toggle('half', chart.links.length > 0);
        return element;
    }

    listen() {
        const {frame} = this;
        new IntersectionObserver(entries => {
            this.inSight = entries[entries.length - 1].isIntersecting;
            this.draw();
        }, {rootMargin: '400px'}).observe(frame);
        new ResizeObserver(() => this.graph && this.restyle()).observe(frame);
        frame.onblur = () => this.dropCursor();
        new Gestures(this);
        takeKeys(frame, this.chart.title, {
            '+': () => this.zoom(0.5),
            '=': () => this.zoom(0.5),
            '-': () => this.zoom(2),
            '0': () => this.moveTo(this.whole),
            ArrowLeft: event => event.shiftKey ? this.pan(-0.25) : this.stepCursor(-1),
            ArrowRight: event => event.shiftKey ? this.pan(0.25) : this.stepCursor(1),
            Enter: () => this.link() && location.assign(this.link()),
        });
    }

    remove() {
        plots.splice(plots.indexOf(this), 1);
        this.inSight = false;
        if (this.graph) this.graph.destroy();
        this.graph = null;
    }

    restyle() {
        this.isStale = true;
        this.draw();
    }

    options() {
        const options = this.kind.options();
        const {categories} = this.chart;
        options.axes.x = categories.length
            ? {ticker: categoryTicker(categories), drawGrid: false}
            : {axisLabelFormatter: (/** @type {number} */ x) => String(Number(x.toPrecision(13))),
                pixelsPerLabel: Math.max(isNarrow() ? 45 : 70, 10 * decimalsFor(this.span) + 15)};
        // dygraphs pushes a wide label away from its tick at the edge, so labels overflow a narrow box.
        options.axes.x.axisLabelWidth = 2;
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
            gridLineColor: isDark() ? '#555c66' : '#b8bec6',
            axisLineColor: '#8a919b',
            dateWindow: this.span.slice(),
            interactionModel: {},
        });
    }

    draw() {
        if (!this.isStale || !(this.inSight || isPrinting)) return;
        this.isStale = false;
        const rows = this.kind.rows(this.span, this.surface.clientWidth);
        if (this.graph) {
            this.graph.resize();
            this.graph.updateOptions({...this.options(), file: rows});
        } else this.graph = new Dygraph(this.surface, rows, this.options());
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
        // The cursor keeps its place on the screen, and reads what has come under it.
        if (this.cursor) this.putCursor({...this.cursor, x: this.span[0] + this.cursor.share * this.width()});
    }

    /** @param {Span} span */
    follow(span) {
        this.span = span;
        this.reset.hidden = span === this.whole;
        const silent = span === this.whole || this.chart.categories.length;
        this.range.textContent = silent ? '' : spanText(span);
        this.hairline.hidden = true;
        this.restyle();
        this.onFollow(span);
    }

    width() {
        return this.span[1] - this.span[0];
    }

    /** @param {number} low @param {number} width */
    moveWithin(low, width) {
        if (width < (this.chart.categories.length ? 1 : (this.whole[1] - this.whole[0]) * 1e-8)) return;
        const start = Math.max(Math.min(low, this.whole[1] - width), this.whole[0]);
        this.moveTo([start, start + width]);
    }

    /**
     * Keeps the cursor, or else the middle, in its place.
     * @param {number} factor
     */
    zoom(factor) {
        const share = this.cursor ? this.cursor.share : 0.5;
        this.moveWithin(this.span[0] + share * this.width() * (1 - factor), this.width() * factor);
    }

    /** @param {number} share */
    pan(share) {
        this.moveWithin(this.span[0] + this.width() * share, this.width());
    }

    /** @param {number} clientX */
    xAt(clientX) {
        return this.graph ? this.graph.toDataXCoord(clientX - this.frame.getBoundingClientRect().left) : NaN;
    }

    /** @param {number} x */
    pixelOf(x) {
        return this.graph ? this.graph.toDomXCoord(x) : 0;
    }

    /** @param {MouseEvent} event @param {boolean} isTouch The readout then goes clear of the finger. */
    pointAt({clientX, clientY}, isTouch) {
        const x = this.xAt(clientX), {top, bottom} = this.frame.getBoundingClientRect();
        if (!this.graph || x < this.span[0] || x > this.span[1]) return this.dropCursor();
        const tipTop = isTouch ? Math.min(bottom + 16, clientY + 200) : clientY;
        this.putCursor({x, y: this.graph.toDataYCoord(clientY - top), tipTop});
        if (!isTouch || !this.cursor) return;
        Object.assign(this.opener,
            {hidden: !this.link(), href: this.link(), textContent: `Open ${this.chart.categories[this.cursor.x]}`});
    }

    /** Of a trend, the latest build in sight that failed, or else the latest. */
    firstStop() {
        const [low, high] = this.span, {chart} = this;
        if (!chart.categories.length) return (low + high) / 2;
        const failures = failureMarks(chart).flatMap(({x}) => x).filter(x => x >= low && x <= high);
        return failures.length ? Math.max(...failures) : high;
    }

    /** @param {number} direction */
    stepCursor(direction) {
        const step = this.chart.categories.length ? 1 : this.width() / CURSOR_STEPS;
        const x = this.cursor ? this.cursor.x + direction * step : this.firstStop();
        this.putCursor({x, y: null, tipTop: this.frame.getBoundingClientRect().top});
    }

    /**
     * The nearest category, or the x as it is printed: a readout is of the very instant that it names.
     * @param {number} x
     */
    snap(x) {
        const [low, high] = this.span;
        if (this.chart.categories.length) return clamp(Math.round(x), Math.ceil(low), Math.floor(high));
        return Number(clamp(x, low, high).toFixed(decimalsFor(this.span)));
    }

    /** @param {Omit<Cursor, 'share'>} aim */
    putCursor({x: near, y, tipTop}) {
        const x = this.snap(near), {categories} = this.chart;
        this.cursor = {x, y, tipTop, share: (x - this.span[0]) / this.width()};
        for (const plot of this.peers()) {
            plot.hairline.hidden = !plot.inSight || x < plot.span[0] || x > plot.span[1];
            plot.hairline.style.left = `${plot.pixelOf(x)}px`;
        }
        this.frame.classList.toggle('linked', Boolean(this.link()));
        showTip(this.frame.getBoundingClientRect().left + this.pixelOf(x), tipTop,
            categories.length ? categories[x]
                : [`${placeText(x, this.span)} ${this.chart.x.unit || ''}`, ...this.strip.namesAt(x)].join(', '),
            this.kind.read(x, y));
    }

    dropCursor() {
        if (!this.cursor) return;
        this.cursor = null;
        for (const plot of this.peers()) plot.hairline.hidden = true;
        hideTip();
    }

    /** Where the cursor leads, if anywhere. */
    link() {
        return (this.cursor && this.kind.link && this.kind.link(this.cursor.x, this.cursor.y)) || '';
    }

    pick() {
        if (this.kind.pick && this.cursor && this.cursor.y !== null) this.kind.pick(this.cursor.y);
    }
}

/** @param {ChartBlock} chart @param {() => HTMLElement} view */
function plotView(chart, view) {
    chart.series.forEach(unpackTimes);
    return chart.series.some(series => series.y.some(value => value !== null))
        ? view() : figure(chart, remark('No data.'));
}

whenLookChanges.push(() => plots.forEach(plot => plot.restyle()));
// A finger never leaves a plot, as a mouse does.
addEventListener('pointerdown', event => {
    if (event.pointerType === 'touch') plots.forEach(plot => plot.dropCursor());
}, {capture: true});
