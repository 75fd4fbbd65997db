// A series' points: what they say at an x, and which of them a plot needs to draw.

/** @typedef {{x: number[], y: (number | null)[]}} Points */

const POINTS_PER_PIXEL = 4;
const FIVE_DIGITS = new Intl.NumberFormat('en', {maximumSignificantDigits: 5});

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

/**
 * Times come as the nanoseconds from each point to the next, which is short and exact.
 * @param {Series} series
 */
function unpackTimes(series) {
    let ns = 0;
    if (series.gaps_ns) series.x = series.gaps_ns.map(gap => (ns += gap) / 1e9);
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
 * Keeps the tenth of 1,804.8 MHz.
 * @param {number} value
 */
function readingText(value) {
    return Math.abs(value) >= 1e3 && Math.abs(value) < 1e4 ? FIVE_DIGITS.format(value) : numberText(value);
}

/**
 * The values that a thinned series kept of a stretch, among which are its lowest and highest.
 * @param {Series} series @param {Span} stretch
 */
function keptIn(series, [start, end]) {
    const before = indexBefore(series.x, start);
    const holds = series.x[before] === start || (series.style === 'step' && stepAt(series, start) >= 0);
    const values = [];
    for (let at = holds ? before : before + 1; series.x[at] < end; at++) values.push(series.y[at]);
    return values.filter(value => value !== null);
}

/**
 * A thinned series does not know its value at an instant, so it gives the range of that stretch.
 * @param {Series} series @param {number} x @param {number} reach
 * @param {string | null} xUnit @param {string | null} unit
 * @returns {Reading}
 */
function readSeries(series, x, reach, xUnit, unit) {
    const {name, stretch, style, y} = series;
    /** @type {(values: (number | null)[], label?: string) => Reading} */
    const reading = (values, label = name) => ({
        name: label,
        text: values.length
            ? [[...new Set(extent([values]).map(readingText))].join(' to '), unit].filter(Boolean).join(' ')
            : 'no data',
    });
    if (stretch && style !== 'marks') {
        const start = Math.floor(x / stretch) * stretch;
        const during = [spanText([start, start + stretch]), xUnit].filter(Boolean).join(' ');
        return reading(keptIn(series, [start, start + stretch]), `${name}, range of ${during}`);
    }
    const index = style === 'band' ? stepAt(series, x) : pointFor(series, x, reach);
    return reading(index < 0 ? [] : style === 'band' ? [y[index - 1], y[index]] : [y[index]]);
}

/**
 * The decimals that tell a thousand places in the span apart.
 * @param {Span} span
 */
function decimalsFor([low, high]) {
    return clamp(Math.ceil(3 - Math.log10(high - low)), 3, 9);
}

/** @param {number} x @param {Span} span */
function placeText(x, span) {
    return x.toLocaleString('en', {maximumFractionDigits: decimalsFor(span)});
}

/** @param {Span} span */
function spanText(span) {
    return span.map(x => placeText(x, span)).join(' to ');
}

/**
 * Says which of a chart's readouts are not exact.
 * @param {ChartBlock} chart
 */
function thinningRemark({series, x}) {
    const thinned = series.filter(({stretch}) => stretch);
    if (!thinned.length) return null;
    const names = thinned.length > 4 ? `${thinned.length} series` : thinned.map(({name}) => name).join(', ');
    const stretch = quantity(extent([thinned.map(each => each.stretch)])[1], x.unit);
    return remark(`Too many points for a page: ${names}. For these the readout is the range of a stretch of up to `
        + `${stretch}, not the value at an instant. Trim the run to a shorter time to see every point.`);
}

/**
 * The points in the span and one on each side. Where they crowd, those that show: the lowest, the
 * highest, a gap and the last of each pixel column.
 * @param {Points} points @param {Span} span @param {number} pixels
 * @returns {Points}
 */
function visiblePoints({x, y}, [low, high], pixels) {
    const from = Math.max(indexBefore(x, low), 0), to = Math.min(indexBefore(x, high) + 2, x.length);
    if (to - from <= POINTS_PER_PIXEL * pixels) return {x: x.slice(from, to), y: y.slice(from, to)};
    const columnOf = (/** @type {number} */ at) => Math.floor((x[at] - low) / (high - low) * pixels);
    const kept = [];
    for (let at = from; at < to;) {
        let lowest = at, highest = at, gap = at;
        for (const column = columnOf(at); at < to && columnOf(at) === column; at++) {
            const value = y[at];
            if (value === null) gap = at;
            if (value !== null && (y[lowest] === null || value < Number(y[lowest]))) lowest = at;
            if (value !== null && (y[highest] === null || value > Number(y[highest]))) highest = at;
        }
        kept.push(...new Set([lowest, highest, gap, at - 1].sort((a, b) => a - b)));
    }
    return {x: kept.map(at => x[at]), y: kept.map(at => y[at])};
}

/**
 * A switch for each series; with Shift, it shows that one alone.
 * @param {Series[]} series @param {boolean[]} shown @param {() => void} changed
 */
function seriesSwitches(series, shown, changed) {
    /** @param {Series} one @param {Series} other */
    const alike = (one, other) => one === other || (one.style === 'marks' && other.style === 'marks' &&
        one.name === other.name && one.colour === other.colour);
    const switches = series.map((one, index) => {
        const key = swatch(one.colour);
        keepPainted(() => key.style.background = colourOf(one));
        return make('button', {
            type: 'button',
            ariaPressed: 'true',
            title: 'Switch on or off. With Shift: show alone',
            onclick: event => {
                if (event.shiftKey) shown.fill(false);
                const on = !shown[index];
                series.forEach((other, at) => shown[at] = alike(one, other) ? on : shown[at]);
                switches.forEach((each, at) => each.setAttribute('aria-pressed', String(shown[at])));
                changed();
            },
        }, key, one.name, one.axis ? ' (right)' : null);
    });
    return make('div', {className: 'legend'},
        ...switches.filter((_, index) => series.findIndex(other => alike(series[index], other)) === index));
}
