// The busiest processes and threads in the time that a chart is zoomed to.

const LISTED_RUNNERS = 10;

/** The stretches of processes or of threads, which can be added up over any range. */
class Runners {
    /** @param {RunnerStretches} block */
    constructor({names, stretches}) {
        this.names = names;
        this.byPlace = new Map(stretches.map(row => [`${row[0]}+${row[1]}`, row.slice(2)]));
        this.lengths = [...new Set(stretches.map(row => row[1]))].sort((a, b) => b - a);
        this.step = this.lengths[this.lengths.length - 1];
        const smallest = stretches.filter(row => row[1] === this.step);
        this.whole = extent([smallest.map(row => row[0]), smallest.map(row => row[0] + row[1])]);
    }

    /**
     * The fewest stretches that cover the range, as a longer one names more.
     * @param {Span} range In ms, on whole steps.
     */
    cover([low, high]) {
        const found = [];
        const end = high >= this.whole[1] ? Infinity : high;
        for (let at = low; at < Math.min(high, this.whole[1]);) {
            const length = this.lengths.find(each => at % each === 0 && at + each <= end) || this.step;
            found.push(this.byPlace.get(`${at}+${length}`) || [0]);
            at += length;
        }
        return found;
    }

    /**
     * The busiest, then the rest as "other". Times are in ms.
     * @param {Span} range
     * @returns {Runner[]}
     */
    busiest(range) {
        /** @type {Map<number, {time: number, ruledOut: number}>} */
        const sums = new Map();
        let total = 0, mayHide = 0;
        for (const stretch of this.cover(range)) {
            // Whoever a stretch does not name ran for no more than its last named one, or its "other".
            const other = stretch[stretch.length - 1], bound = Math.min(other, ...stretch.slice(-2));
            total += other;
            mayHide += bound;
            for (let at = 0; at + 1 < stretch.length; at += 2) {
                const sum = sums.get(stretch[at]) || {time: 0, ruledOut: 0};
                sums.set(stretch[at], {time: sum.time + stretch[at + 1], ruledOut: sum.ruledOut + bound});
                total += stretch[at + 1];
            }
        }
        const listed = [...sums].sort((a, b) => b[1].time - a[1].time).slice(0, LISTED_RUNNERS);
        const rest = listed.reduce((left, [, {time}]) => left - time, total);
        return [...listed.map(([place, {time, ruledOut}]) =>
            ({name: this.names[place], time: time / 1000, atLeast: mayHide - ruledOut > time / 100})),
        {name: 'other', time: rest / 1000, atLeast: false}];
    }

    /** @param {Span} seconds @returns {Span} The nearest whole steps, and at least one. */
    snap(seconds) {
        const [low, high] = seconds.map(x => Math.round(x * 1000 / this.step) * this.step);
        const middle = Math.floor((seconds[0] + seconds[1]) * 500 / this.step) * this.step;
        return high > low ? [Math.max(low, 0), high] : [middle, middle + this.step];
    }
}

/** @param {string} title @param {Runner[]} runners */
function runnerList(title, runners) {
    const longest = extent([runners.map(runner => runner.time)])[1] || 1;
    return make('div', {className: 'bars'}, make('b', {}, title), ...runners.map(({name, time, atLeast}, at) => {
        const bar = make('span', {className: at + 1 < runners.length ? 'bar' : 'bar rest'});
        const amount = make('span', {className: 'amount'}, atLeast ? '≥ ' : null, quantity(time, 'ms'));
        bar.style.width = amount.style.left = `${100 * time / longest}%`;
        return make('div', {className: 'row'}, make('span', {title: name}, name),
            make('div', {}, make('div', {className: 'track'}, bar, amount)));
    }));
}

/** @param {WhoRanBlock} block */
VIEWS.who_ran = block => {
    const processes = new Runners(block.processes), threads = new Runners(block.threads);
    const title = make('h3', {ariaLive: 'polite'}), lists = make('div', {className: 'beside'});
    const plot = plots.find(({chart}) => chart.name === block.chart);
    /** @param {Span} seconds */
    function show(seconds) {
        const isWhole = !plot || seconds === plot.whole;
        const range = isWhole ? processes.whole : processes.snap(seconds);
        const busiest = processes.busiest(range);
        const total = quantity(busiest.reduce((sum, runner) => sum + runner.time, 0), 'ms');
        const when = isWhole ? 'in all' : `from ${spanText([range[0] / 1000, range[1] / 1000])} s`;
        title.textContent = `Who ran ${when}: ${total} of CPU time`;
        lists.replaceChildren(runnerList('Processes', busiest), runnerList('Threads', threads.busiest(range)));
    }
    if (plot) plot.onFollow = show;
    show(plot ? plot.span : [0, 0]);
    const help = `Follows the zoom of the charts, in steps of ${quantity(processes.step, 'ms')}. `
        + 'Where a time has ≥, some more of it may be under “other”.';
    return make('figure', {className: 'who-ran'}, title, remark(help), lists);
};
