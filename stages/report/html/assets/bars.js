// Bars, grouped or stacked, with a row for each category so that long names stay readable.

/** @typedef {{series: Series, value: number, from: number}} Bar */

/**
 * Each category's bars.
 * @param {ChartBlock} chart
 * @param {boolean[]} shown
 */
function barsByCategory(chart, shown) {
    /** @type {Bar[][]} */
    const groups = chart.categories.map(() => []);
    const ends = chart.categories.map(() => [0, 0]); // of the stacks above and below zero
    chart.series.filter((_, at) => shown[at]).forEach(series => series.y.forEach((value, at) => {
        const category = series.x[at];
        if (value === null || !groups[category]) return;
        const side = Number(value < 0);
        groups[category].push({series, value, from: ends[category][side]});
        if (chart.type === 'stacked_bars') ends[category][side] += value;
    }));
    return groups;
}

/** @param {Bar} bar @param {Span} span */
function barElement({series, value, from}, [low, high]) {
    const element = make('span', {className: series.pattern ? 'bar hatched' : 'bar'});
    const percent = 100 / (high - low || 1);
    element.style.left = `${(Math.min(from, from + value) - low) * percent}%`;
    element.style.width = `${Math.abs(value) * percent}%`;
    element.style.backgroundColor = colourOf(series);
    return element;
}

/** @param {ChartBlock} chart @param {Bar[]} bars @param {Span} span */
function barTracks(chart, bars, span) {
    const {unit} = chart.y[0];
    /** @param {HTMLElement[]} parts @param {number} value */
    function track(parts, value) {
        const label = make('span', {className: 'amount'}, quantity(value, unit));
        const end = chart.type === 'bars' ? value : extent([bars.map(bar => bar.from + bar.value)])[1];
        label.style.left = `${(Math.max(end, 0) - span[0]) * 100 / (span[1] - span[0] || 1)}%`;
        return make('div', {className: 'track'}, ...parts, label);
    }
    if (!bars.length) return [make('span', {className: 'remark'}, 'no data')];
    if (chart.type === 'bars') return bars.map(bar => track([barElement(bar, span)], bar.value));
    return [track(bars.map(bar => {
        const element = barElement(bar, span);
        element.style.color = lightness(colourOf(bar.series)) < 140 ? '#fff' : '#000';
        if (Math.abs(bar.value) > (span[1] - span[0]) * 0.08) element.append(bar.series.name);
        return element;
    }), bars.reduce((sum, bar) => sum + bar.value, 0))];
}

/** @param {ChartBlock} chart */
function barsView(chart) {
    const shown = chart.series.map(() => true), list = make('div', {className: 'bars'});
    /** @type {Bar[][]} */
    let groups = [];
    let current = -1;
    list.classList.toggle('long-names', chart.categories.some(name => name.length > 14));
    /** @param {number} category @param {number} x @param {number} y */
    function explain(category, x, y) {
        const bars = groups[category].filter(bar => bar.value || chart.type === 'bars');
        showTip(x, y, chart.categories[category], bars.map(({series, value}) =>
            ({name: series.name, colour: colourOf(series), text: quantity(value, chart.y[0].unit)})));
    }
    function fill() {
        groups = barsByCategory(chart, shown);
        const span = extent([[0, chart.y[0].max], groups.flat().map(bar => bar.from + bar.value)]);
        list.replaceChildren(...groups.map((bars, category) => {
            const point = (/** @type {MouseEvent} */ event) => explain(category, event.clientX, event.clientY);
            return make('div', {className: 'row', onmousemove: point, onclick: point},
                make('span', {}, chart.categories[category]), make('div', {}, ...barTracks(chart, bars, span)));
        }));
    }
    /** @param {number} direction */
    function step(direction) {
        if (!groups.length) return;
        current = clamp(current + direction, 0, groups.length - 1);
        list.children[current].scrollIntoView({block: 'nearest'});
        const box = list.children[current].getBoundingClientRect();
        explain(current, box.left + box.width / 2, box.top);
    }
    takeKeys(list, chart.title, {ArrowDown: () => step(1), ArrowUp: () => step(-1)});
    list.onmouseleave = list.onblur = hideTip;
    keepPainted(fill);
    return figure(chart, remark([heading(chart.y[0]), heading(chart.x)].filter(Boolean).join(' by ')), list,
        chart.series.length > 1 ? seriesSwitches(chart.series, shown, fill) : null);
}

VIEWS.bars = VIEWS.stacked_bars = barsView;
