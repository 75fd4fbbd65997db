// Heat maps. Rows with units of their own are coloured within their own range, and any can be seen as a line.

const HEAT_ROW = {height: 22, withCaption: 32, caption: 17, longestBeside: 6};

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

/**
 * More is darker on a light page, and brighter on a dark one.
 * @param {ChartBlock} chart
 */
function heatRamp({ramp}) {
    return isDark() ? ramp.slice().reverse() : ramp;
}

/** @param {HeatMapBlock} chart @param {(row: number) => void} [picked] @returns {PlotKind} */
function heatKind(chart, picked) {
    const rows = chart.series.slice(0, chart.rows), {label, unit} = chart.y[0];
    const shared = axisSpan(chart.y[0], extent(rows.map(series => series.y)));
    const ranges = rows.map(series => series.unit === null ? shared : extent([series.y]));
    const hasCaptions = rows.some(({name}) => name.length > HEAT_ROW.longestBeside);
    const rowAt = (/** @type {number} */ y) => Math.floor(rows.length - y);
    /** @param {CanvasRenderingContext2D} canvas @param {Area} area @param {Dygraph} graph */
    function paint(canvas, area, graph) {
        const pitch = area.h / rows.length, width = Math.max(Math.round(area.w), 1), ramp = heatRamp(chart);
        const inset = hasCaptions ? HEAT_ROW.caption : 0;
        canvas.font = '12px system-ui, sans-serif';
        rows.forEach((series, row) => {
            const top = area.y + row * pitch, [low, high] = ranges[row];
            canvas.fillStyle = inkColour();
            if (hasCaptions) canvas.fillText(series.name, area.x, top + inset - 4, area.w);
            const colours = Array.from(peaksOf(series, graph.xAxisRange(), width),
                peak => isNaN(peak) ? '' : rampColour(ramp, (peak - low) / (high - low)));
            // A box for each run of one colour, as a printer gets every box.
            for (let from = 0, to = 1; from < width; to++) {
                if (colours[to] === colours[from]) continue;
                canvas.fillStyle = colours[from] || 'transparent';
                canvas.fillRect(area.x + from, top + inset, to - from + 0.5, pitch - inset - 1);
                from = to;
            }
        });
    }
    const legend = make('div');
    keepPainted(() => legend.replaceChildren(
        rampKey(heatRamp(chart), `${label || ''} ${numberText(shared[0])}`, quantity(shared[1], unit))));
    return {
        rows: noRows,
        height: rows.length * (hasCaptions ? HEAT_ROW.withCaption : HEAT_ROW.height) + 24,
        legend,
        options: () => ({
            labels: ['x', 'none'],
            drawGrid: false,
            rightGap: rightMargin(chart),
            underlayCallback: paint,
            axes: {y: {
                valueRange: [0, rows.length || 1],
                drawAxis: !(hasCaptions && isNarrow()),
                axisLabelWidth: axisWidth(chart),
                ticker: () => hasCaptions ? []
                    : rows.map(({name}, row) => ({v: rows.length - row - 0.5, label: asHtml(name)})),
            }},
        }),
        read: (x, y) => rows.filter((_, row) => y === null || row === rowAt(y)).slice(0, MAX_READINGS)
            .map(series => readSeries(series, x, 0, chart.x.unit, series.unit === null ? unit : series.unit)),
        pick: y => picked && rows[rowAt(y)] && picked(rowAt(y)),
    };
}

/** @param {HeatMapBlock} chart @param {Series} series @returns {ChartBlock} */
function rowAsLine(chart, series) {
    const axis = {label: null, unit: series.unit, min: null, max: null}, {colour, dark_colour} = chart.series[0];
    return {...chart, type: 'lines', name: `${chart.name}_row`, title: series.name, note: null, y: [axis, chart.y[1]],
        series: [{...series, colour, dark_colour, pattern: 0}]};
}

/** @param {HeatMapBlock} chart */
function heatMapWithLine(chart) {
    const byName = [...chart.series.entries()].sort((a, b) => naturalOrder(a[1].name, b[1].name));
    const choice = make('select', {className: 'row-choice', ariaLabel: 'Show as a line', onchange: showChoice},
        make('option', {value: '-1'}, 'Show one as a line, or click its row'),
        ...byName.map(([row, {name}]) => make('option', {value: String(row)}, name)));
    const holder = make('div', {className: 'row-line'});
    const map = new Plot(chart, () => heatKind(chart, row => {
        choice.value = String(row);
        showChoice();
    }));
    /** @type {Plot | undefined} */
    let line;
    function showChoice() {
        const series = chart.series[Number(choice.value)];
        if (line) line.remove();
        line = series && new Plot(rowAsLine(chart, series), lineKind);
        holder.replaceChildren(line ? line.element() : '');
        if (line && map.span !== map.whole) line.follow(map.span);
    }
    const element = map.element();
    element.append(make('div', {className: 'tools'}, choice), holder);
    return element;
}

/** @param {HeatMapBlock} chart */
VIEWS.heat_map = chart => plotView(chart, () => chart.series.some(series => series.unit !== null)
    ? heatMapWithLine(chart) : new Plot(chart, () => heatKind(chart)).element());
