// A timeline: lanes of threads with their states and slices, and the path that runs through them.

const LANE = {moments: 16, name: 20, states: 22, thinInset: 7, slice: 16, gap: 6};

/**
 * From the top of the plot: where each lane starts, then where the last one ends.
 * @param {TimelineChart} chart
 */
function laneTops(chart) {
    const tops = [LANE.moments];
    chart.lanes.forEach(({rows}, at) => tops.push(tops[at] + LANE.name + LANE.states + rows * LANE.slice + LANE.gap));
    return tops;
}

/** @param {TimelineItem} item @param {number[]} tops @returns {Span} */
function rowOf({kind, lane, row}, tops) {
    const top = tops[lane] + LANE.name;
    if (kind !== 'slice') return [top, top + LANE.states];
    return [top + LANE.states + row * LANE.slice + 1, top + LANE.states + (row + 1) * LANE.slice];
}

/**
 * Text that is cut off at `width`.
 * @param {CanvasRenderingContext2D} canvas @param {string} text
 * @param {number} x @param {number} y @param {number} width
 */
function clippedText(canvas, text, x, y, width) {
    canvas.save();
    canvas.beginPath();
    canvas.rect(x, y - LANE.slice, width, 2 * LANE.slice);
    canvas.clip();
    canvas.fillText(text, x, y);
    canvas.restore();
}

/**
 * @param {TimelineChart} chart @param {number[]} tops
 * @param {CanvasRenderingContext2D} canvas @param {Area} area @param {Dygraph} graph
 */
function paintTimeline(chart, tops, canvas, area, graph) {
    const xOf = (/** @type {number} */ x) => clamp(graph.toDomXCoord(x), area.x, area.x + area.w);
    const ink = inkColour();
    /** @param {TimelineItem} item */
    function paintItem(item) {
        const left = xOf(item.start), width = xOf(item.end) - left, [top, bottom] = rowOf(item, tops);
        const isThin = item.kind === 'state' && !item.on_path, inset = isThin ? LANE.thinInset : 0;
        canvas.fillStyle = item.colour;
        canvas.globalAlpha = isDark() && !item.on_path ? (isThin ? 0.4 : 0.8) : 1;
        canvas.fillRect(left, area.y + top + inset, width - Number(item.kind === 'slice' && width > 2),
            bottom - top - 2 * inset);
        canvas.globalAlpha = 1;
        canvas.fillStyle = lightness(item.colour) < 140 ? '#fff' : '#000';
        if (item.label && !isThin && width > 30 && (width > 96 || canvas.measureText(item.label).width < width - 6))
            clippedText(canvas, item.label, left + 3, area.y + (top + bottom) / 2, width - 6);
    }
    canvas.font = '11px system-ui, sans-serif';
    canvas.textBaseline = 'middle';
    const path = chart.items.filter(item => item.on_path);
    canvas.fillStyle = '#8a919b';
    path.slice(1).forEach((item, at) => {
        const [from, to] = [path[at], item].map(end => area.y + rowOf(end, tops)[0]), x = xOf(item.start);
        if (x > area.x && x < area.x + area.w) canvas.fillRect(x, Math.min(from, to), 1, Math.abs(to - from));
    });
    chart.items.filter(item => item.kind !== 'moment' && !item.on_path).forEach(paintItem);
    path.forEach(paintItem);
    canvas.font = '600 12px system-ui, sans-serif';
    for (const {start, colour, label = ''} of chart.items.filter(item => item.kind === 'moment')) {
        const x = xOf(start), isOnLeft = x < area.x + area.w / 2;
        if (x !== graph.toDomXCoord(start)) continue;
        canvas.fillStyle = isDark() ? ink : colour;
        for (let y = 0; y < area.h; y += 10) canvas.fillRect(x - 1, area.y + y, 2, 5);
        canvas.fillText(label, isOnLeft ? x + 4 : x - 4 - canvas.measureText(label).width, area.y + LANE.moments / 2);
    }
    canvas.fillStyle = ink;
    chart.lanes.forEach(({name}, at) => {
        canvas.clearRect(area.x, area.y + tops[at] + 3, canvas.measureText(name).width + 4, LANE.name - 5);
        canvas.fillText(name, area.x + 2, area.y + tops[at] + LANE.name / 2 + 1);
    });
}

/** @param {TimelineChart} chart @returns {PlotKind} */
function timelineKind(chart) {
    const tops = laneTops(chart), height = tops[chart.lanes.length];
    return {
        rows: noRows,
        height: height + 24,
        legend: make('div', {className: 'legend remark'},
            ...chart.series.map(({name, colour}) => make('span', {}, swatch(colour), name)),
            '· Thick bars are the critical path.'),
        options: () => ({
            labels: ['x', 'none'],
            drawGrid: false,
            /** @param {CanvasRenderingContext2D} canvas @param {Area} area @param {Dygraph} graph */
            underlayCallback: (canvas, area, graph) => paintTimeline(chart, tops, canvas, area, graph),
            axes: {y: {valueRange: [0, height], drawAxis: false}},
        }),
        // The lane under the pointer; for the keyboard, the path.
        read: (x, y) => chart.items.filter(item => item.kind !== 'moment' && item.start <= x && x < item.end &&
            (y === null ? item.on_path : item.lane === indexBefore(tops, height - y))).map(item => ({
            name: [item.kind === 'state' && `${chart.lanes[item.lane].name}:`, item.state, item.label,
                item.on_path && '(on the path)'].filter(Boolean).join(' '),
            colour: item.colour,
            text: quantity(item.end - item.start, chart.x.unit),
        })),
    };
}

/** Each timeline has a time of its own, so none follows another's zoom. */
class TimelinePlot extends Plot {
    peers() {
        return [this];
    }
}

/** @param {TimelineChart} chart */
VIEWS.timeline = chart => new TimelinePlot(chart, () => timelineKind(chart)).element();
