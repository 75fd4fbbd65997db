// A plot of lines, in their styles.

const DASHES = [null, [7, 4], [2, 3], [9, 3, 2, 3]];
const SHORT = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 5});

/** @param {number} value */
function tickText(value) {
    return Math.abs(value) >= 1e5 ? SHORT.format(value) : String(Number(value.toPrecision(8)));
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
 * @param {Points[]} lines @param {Span} span
 */
function joinLines(lines, span) {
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
    span.forEach(x => freeRow(x, 1));
    lines.forEach(({x, y}, line) => y.forEach((value, at) => {
        freeRow(x[at], line + 1)[line + 1] = value === null ? NaN : value;
    }));
    return [...rowsAt].sort((a, b) => a[0] - b[0]).flatMap(([, rows]) => rows);
}

/** @param {CanvasRenderingContext2D} canvas @param {Dygraph} graph @param {Series} band */
function shadeBand(canvas, graph, band) {
    canvas.fillStyle = band.colour;
    canvas.globalAlpha = isDark() ? 0.18 : 1;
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

/** @param {CanvasRenderingContext2D} canvas @param {Dygraph} graph @param {Area} area @param {Series} series */
function fillUnder(canvas, graph, area, series) {
    const steps = visiblePoints(series, graph.xAxisRange(), area.w);
    canvas.fillStyle = colourOf(series);
    const column = (/** @type {number} */ at) =>
        Math.round(clamp(graph.toDomXCoord(steps.x[at]), area.x, area.x + area.w));
    steps.y.slice(0, -1).forEach((value, at) => {
        if (value === null) return;
        const top = graph.toDomYCoord(value, series.axis);
        canvas.fillRect(column(at), top, column(at + 1) - column(at), graph.toDomYCoord(0, series.axis) - top);
    });
}

/**
 * Once its stretches are wide enough to see, a thinned line would show steps that never were.
 * @param {Series} series @param {number} pixel Its width, in the unit of x.
 */
function showsRanges({stretch, style, filled}, pixel) {
    return style !== 'marks' && !filled && stretch > 4 * pixel;
}

/** @param {CanvasRenderingContext2D} canvas @param {Dygraph} graph @param {Area} area @param {Series} series */
function shadeRanges(canvas, graph, area, series) {
    const [low, high] = graph.xAxisRange(), {stretch} = series;
    canvas.fillStyle = colourOf(series);
    for (let start = Math.floor(low / stretch) * stretch; start < high; start += stretch) {
        const values = keptIn(series, [start, start + stretch]);
        if (!values.length) continue;
        const [left, right] = [start, start + stretch].map(x => clamp(graph.toDomXCoord(x), area.x, area.x + area.w));
        const [bottom, top] = extent([values]).map(y => graph.toDomYCoord(y, series.axis));
        for (const edge of [bottom, top]) canvas.fillRect(left, edge - 0.75, right - left, 1.5);
        canvas.globalAlpha = 0.2;
        canvas.fillRect(left, top, right - left, bottom - top);
        canvas.globalAlpha = 1;
    }
}

/** @param {Series} series @param {boolean} dotted @param {number} pixel */
function lineOptions(series, dotted, pixel) {
    const isMarks = series.style === 'marks';
    return {
        axis: series.axis ? 'y2' : 'y',
        color: colourOf(series),
        stepPlot: series.style === 'step',
        strokeWidth: isMarks || series.style === 'band' || showsRanges(series, pixel) ? 0 : 1.5,
        strokePattern: DASHES[series.pattern && 1 + (series.pattern - 1) % 3],
        drawPoints: isMarks || (dotted && series.style === 'line'),
        pointSize: series.style === 'band' || showsRanges(series, pixel) ? 0 : isMarks && dotted ? 5 : 2.5,
    };
}

/**
 * Where a category leads. With links for several lines: the line nearest to `y`, or without a `y` to a failure.
 * @param {ChartBlock} chart @param {boolean[]} shown @param {number} category @param {number | null} y
 */
function linkAt(chart, shown, category, y) {
    const {links, categories: {length}} = chart;
    if (links.length <= length) return links[category];
    const valueOf = (/** @type {Series} */ series) => series.y[series.x.indexOf(category)];
    const wanted = y === null ? failureMarks(chart).map(valueOf).find(Number.isFinite) : y;
    const choices = chart.series.slice(0, links.length / length)
        .map((series, line) => ({link: links[line * length + category], value: valueOf(series)}))
        .filter(({value}, line) => shown[line] && Number.isFinite(value));
    const distance = (/** @type {number | null} */ value) => Math.abs(Number(value) - Number(wanted));
    if (wanted !== undefined) choices.sort((a, b) => distance(a.value) - distance(b.value));
    return choices.length ? choices[0].link : null;
}

/** @param {ChartBlock} chart @param {() => void} redraw @returns {PlotKind} */
function lineKind(chart, redraw) {
    const whole = wholeSpan(chart), shown = chart.series.map(() => true);
    const lines = chart.series.flatMap((series, index) =>
        linesOf(series, whole).map(({x, y}) => ({x, y, series, index})));
    const hasRight = chart.series.some(series => series.axis);
    let pixel = 0;
    return {
        rows([low, high], pixels) {
            pixel = (high - low) / pixels;
            return joinLines(lines.map(line => {
                // The y axis must hold all of a stretch that is partly in sight.
                const more = showsRanges(line.series, pixel) ? line.series.stretch : 0;
                const {x, y} = visiblePoints(line, [low - more, high + more], pixels);
                return {x: more ? x.map(each => clamp(each, low, high)) : x, y};
            }), [low, high]);
        },
        height: 230,
        legend: seriesSwitches(chart.series, shown, redraw),
        options: () => ({
            labels: ['x', ...lines.map((_, at) => `s${at}`)],
            series: Object.fromEntries(lines.map(({series}, at) =>
                [`s${at}`, lineOptions(series, chart.categories.length > 0, pixel)])),
            visibility: lines.map(({index}) => shown[index]),
            connectSeparatedPoints: true,
            yRangePad: 6,
            rightGap: hasRight ? 5 : rightMargin(chart),
            axes: Object.fromEntries(chart.y.map(({min, max}, side) => [side ? 'y2' : 'y', {
                valueRange: [min, max],
                independentTicks: true,
                axisLabelWidth: axisWidth(chart),
                axisLabelFormatter: tickText,
            }])),
            /** @param {CanvasRenderingContext2D} canvas @param {Area} area @param {Dygraph} graph */
            underlayCallback(canvas, area, graph) {
                chart.series.filter((series, at) => shown[at] && series.style === 'band')
                    .forEach(band => shadeBand(canvas, graph, band));
                chart.series.filter((series, at) => shown[at] && series.filled).reverse()
                    .forEach(steps => fillUnder(canvas, graph, area, steps));
                chart.series.filter((series, at) => shown[at] && showsRanges(series, pixel))
                    .forEach(series => shadeRanges(canvas, graph, area, series));
            },
        }),
        link: (category, y) => linkAt(chart, shown, category, y),
        read(x) {
            const reach = 6 * pixel;
            return chart.series
                .filter((series, at) => shown[at] && (series.style !== 'marks' || pointFor(series, x, reach) >= 0))
                .slice(0, MAX_READINGS).map(series => ({
                    ...readSeries(series, x, reach, chart.x.unit, chart.y[series.axis].unit),
                    colour: colourOf(series),
                }));
        },
    };
}

/** @param {ChartBlock} chart */
VIEWS.lines = chart => plotView(chart, () => new Plot(chart, lineKind).element());
