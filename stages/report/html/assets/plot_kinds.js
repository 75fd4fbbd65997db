// The two kinds of plot: lines in their styles, and heat maps.

const DASHES = [null, [7, 4], [2, 3], [9, 3, 2, 3]];
const MAX_READINGS = 24;
const HEAT_ROW_HEIGHT = 22;
const SHORT = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 5});

/** @param {number} value */
function tickText(value) {
    return Math.abs(value) >= 1e5 ? SHORT.format(value) : String(Number(value.toPrecision(8)));
}

/**
 * The index of the point that holds at `x`, or -1 in a gap.
 * @param {Series} series
 * @param {number} x
 */
function stepAt(series, x) {
    const index = indexBefore(series.x, x);
    const pastEnd = index === series.x.length - 1 && x > series.x[index];
    return index < 0 || pastEnd || series.y[index] === null ? -1 : index;
}

/**
 * The index of the point to report for `x`, or -1.
 * @param {Series} series
 * @param {number} x
 * @param {number} reach
 */
function pointFor(series, x, reach) {
    if (series.style === 'rule' && series.x.length === 1) return 0;
    if (series.style === 'step') return stepAt(series, x);
    const before = indexBefore(series.x, x), after = before + 1;
    const nearest = before < 0 || series.x[after] - x < x - series.x[before] ? after : before;
    if (series.y[nearest] !== null && Math.abs(series.x[nearest] - x) <= reach) return nearest;
    if (series.style === 'marks' || stepAt(series, x) < 0) return -1;
    return series.y[nearest] === null ? before : nearest;
}

/**
 * The lines that dygraphs gets for a series: a band gives its edges.
 * @param {Series} series
 * @param {Span} whole
 */
function linesOf(series, whole) {
    if (series.style === 'rule' && series.x.length === 1)
        return [{x: whole, y: [series.y[0], series.y[0]]}];
    if (series.style !== 'band') return [series];
    return [0, 1].map(edge => ({
        x: series.x.filter((_, at) => at % 2 === edge),
        y: series.y.filter((_, at) => at % 2 === edge),
    }));
}

/**
 * One table for all lines, in which null is "no point here" and NaN a gap.
 * @param {{x: number[], y: (number | null)[]}[]} lines @param {Span} whole
 */
function joinLines(lines, whole) {
    /**
     * Points of one line that share an x take a row each.
     * @type {Map<number, (number | null)[][]>}
     */
    const rowsAt = new Map();
    /** @param {number} x @param {number} column */
    function freeRow(x, column) {
        const rows = rowsAt.get(x) || [];
        rowsAt.set(x, rows);
        const free = rows.find(row => row[column] === null);
        return free || rows[rows.push([x, ...lines.map(() => null)]) - 1];
    }
    whole.forEach(x => freeRow(x, 1));
    lines.forEach(({x, y}, line) => y.forEach((value, at) => {
        freeRow(x[at], line + 1)[line + 1] = value === null ? NaN : value;
    }));
    return [...rowsAt].sort((a, b) => a[0] - b[0]).flatMap(([, rows]) => rows);
}

/** @param {CanvasRenderingContext2D} canvas @param {Dygraph} graph @param {Series} band */
function shadeBand(canvas, graph, band) {
    canvas.fillStyle = band.colour;
    canvas.globalAlpha = darkScheme.matches ? 0.18 : 1;
    for (let at = 0; at + 3 < band.x.length; at += 2) {
        const corners = [at, at + 1, at + 3, at + 2];
        if (corners.some(corner => band.y[corner] === null)) continue;
        canvas.beginPath();
        for (const corner of corners)
            canvas.lineTo(graph.toDomXCoord(band.x[corner]), graph.toDomYCoord(Number(band.y[corner]), band.axis));
        canvas.fill();
    }
    canvas.globalAlpha = 1;
}

/** @param {CanvasRenderingContext2D} canvas @param {Dygraph} graph @param {Area} area @param {Series} steps */
function fillUnder(canvas, graph, area, steps) {
    canvas.fillStyle = visibleColour(steps.colour);
    const column = (/** @type {number} */ at) =>
        Math.round(clamp(graph.toDomXCoord(steps.x[at]), area.x, area.x + area.w));
    steps.y.slice(0, -1).forEach((value, at) => {
        if (value === null) return;
        const top = graph.toDomYCoord(value, steps.axis);
        canvas.fillRect(column(at), top, column(at + 1) - column(at), graph.toDomYCoord(0, steps.axis) - top);
    });
}

/** @param {Series} series @param {boolean} dotted */
function lineOptions(series, dotted) {
    const isMarks = series.style === 'marks';
    return {
        axis: series.axis ? 'y2' : 'y',
        color: visibleColour(series.colour),
        stepPlot: series.style === 'step',
        strokeWidth: isMarks || series.style === 'band' ? 0 : 1.5,
        strokePattern: DASHES[series.pattern && 1 + (series.pattern - 1) % 3],
        drawPoints: isMarks || (dotted && series.style === 'line'),
        pointSize: series.style === 'band' ? 0 : isMarks && dotted ? 5 : 2.5,
    };
}

/** @param {ChartBlock} chart @param {Series} series @param {number} x @param {number} reach @returns {Reading[]} */
function readSeries(chart, series, x, reach) {
    const isBand = series.style === 'band';
    const index = isBand ? stepAt(series, x) : pointFor(series, x, reach);
    if (index < 0 && series.style === 'marks') return [];
    const value = quantity(Number(series.y[index]), chart.y[series.axis].unit);
    const text = isBand ? `${numberText(Number(series.y[index - 1]))} to ${value}` : value;
    return [{name: series.name, colour: visibleColour(series.colour), text: index < 0 ? 'no data' : text}];
}

/** @param {ChartBlock} chart @param {() => void} redraw @returns {PlotKind} */
function lineKind(chart, redraw) {
    const whole = wholeSpan(chart), shown = chart.series.map(() => true);
    const lines = chart.series.flatMap((series, index) =>
        linesOf(series, whole).map(({x, y}) => ({x, y, series, index})));
    const hasRight = chart.series.some(series => series.axis);
    let reach = 0;
    return {
        rows: joinLines(lines, whole),
        height: 230,
        legend: seriesSwitches(chart.series, shown, redraw),
        options: () => ({
            labels: ['x', ...lines.map((_, at) => `s${at}`)],
            series: Object.fromEntries(lines.map(({series}, at) =>
                [`s${at}`, lineOptions(series, chart.categories.length > 0)])),
            visibility: lines.map(({index}) => shown[index]),
            connectSeparatedPoints: true,
            yRangePad: 6,
            rightGap: hasRight ? 5 : chart.links.length ? 30 : AXIS_WIDTH + 11,
            axes: Object.fromEntries(chart.y.map(({min, max}, side) => [side ? 'y2' : 'y', {
                valueRange: [min, max],
                independentTicks: true,
                axisLabelWidth: chart.links.length ? 44 : AXIS_WIDTH,
                axisLabelFormatter: tickText,
            }])),
            /** @param {CanvasRenderingContext2D} canvas @param {Area} area @param {Dygraph} graph */
            underlayCallback(canvas, area, graph) {
                const [low, high] = graph.xAxisRange();
                reach = (high - low) * 5 / area.w;
                chart.series.filter((series, at) => shown[at] && series.style === 'band')
                    .forEach(band => shadeBand(canvas, graph, band));
                chart.series.filter((series, at) => shown[at] && series.filled).reverse()
                    .forEach(steps => fillUnder(canvas, graph, area, steps));
            },
        }),
        read: x => chart.series.filter((_, at) => shown[at]).slice(0, MAX_READINGS)
            .flatMap(series => readSeries(chart, series, x, reach)),
    };
}

/**
 * The highest value in each pixel column, so that a short spike shows.
 * @param {Series} series
 * @param {Span} span
 * @param {number} width
 */
function peaksOf(series, [low, high], width) {
    const peaks = new Float64Array(width).fill(NaN), last = series.x.length - 1;
    const columnOf = (/** @type {number} */ x) => Math.round((x - low) / (high - low) * width);
    for (let at = Math.max(indexBefore(series.x, low), 0); at <= last && series.x[at] <= high; at++) {
        const value = series.y[at], onlyEndsRow = at === last && at > 0 && series.y[at - 1] !== null;
        if (value === null || onlyEndsRow) continue;
        const from = clamp(columnOf(series.x[at]), 0, width - 1);
        const to = clamp(columnOf(series.x[Math.min(at + 1, last)]), from + 1, width);
        for (let column = from; column < to; column++)
            if (!(peaks[column] >= value)) peaks[column] = value;
    }
    return peaks;
}

/** @param {ChartBlock} chart @returns {PlotKind} */
function heatKind(chart) {
    const rows = chart.series, {unit} = chart.y[0];
    const [low, high] = axisSpan(chart.y[0], extent(rows.map(series => series.y)));
    const colourOf = (/** @type {number} */ value) => rampColour(chart.ramp, (value - low) / (high - low));
    /** @param {CanvasRenderingContext2D} canvas @param {Area} area @param {Dygraph} graph */
    function paint(canvas, area, graph) {
        const pitch = area.h / rows.length, width = Math.max(Math.round(area.w), 1);
        rows.forEach((series, row) => peaksOf(series, graph.xAxisRange(), width).forEach((peak, column) => {
            if (isNaN(peak)) return;
            canvas.fillStyle = colourOf(peak);
            canvas.fillRect(area.x + column, area.y + row * pitch, 1.5, pitch - 1);
        }));
    }
    return {
        rows: wholeSpan(chart).map(x => [x, null]),
        height: rows.length * HEAT_ROW_HEIGHT + 24,
        legend: rampKey(chart.ramp, `${chart.y[0].label || ''} ${numberText(low)}`, quantity(high, unit)),
        options: () => ({
            labels: ['x', 'none'],
            drawGrid: false,
            rightGap: AXIS_WIDTH + 11,
            underlayCallback: paint,
            axes: {y: {
                valueRange: [0, rows.length || 1],
                axisLabelWidth: AXIS_WIDTH,
                ticker: () => rows.map(({name}, row) => ({v: rows.length - row - 0.5, label: asHtml(name)})),
            }},
        }),
        read: (x, y) => rows.filter((_, row) => y === null || row === Math.floor(rows.length - y))
            .slice(0, MAX_READINGS).map(series => {
                const value = series.y[stepAt(series, x)];
                return {name: series.name, text: typeof value === 'number' ? quantity(value, unit) : 'no data'};
            }),
    };
}

/** @param {ChartBlock} chart @param {(chart: ChartBlock, redraw: () => void) => PlotKind} kind */
function plotView(chart, kind) {
    if (!chart.series.some(series => series.y.some(value => value !== null)))
        return figure(chart, remark('No data.'));
    return new Plot(chart, kind).element();
}

VIEWS.lines = chart => plotView(chart, lineKind);
VIEWS.heat_map = chart => plotView(chart, heatKind);
