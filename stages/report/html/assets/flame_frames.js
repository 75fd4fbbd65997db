// A flame graph's frames as a tree, and the sums of a search.

/**
 * @typedef {object} Frame
 * @property {number} start
 * @property {number} width
 * @property {number | null} before Its width in the earlier profile of a differential graph.
 * @property {number} depth
 * @property {string} name
 * @property {string} library
 * @property {string} colour
 * @property {boolean} merged It stands for callees that were too narrow to keep.
 * @property {Frame | null} parent
 * @property {Frame[]} children
 */
/** @typedef {{width: number, before: number}} Weight */

const PLAIN_FRAME = '#d0d0d0';

/**
 * The tree of frames, under a root for the whole.
 * @param {FlameBlock} chart
 * @param {number} largestChange
 */
function frameTree(chart, largestChange) {
    /** @type {Frame} */
    const root = {
        start: 0, width: 0, before: null, depth: 0, name: 'all', library: '', colour: PLAIN_FRAME, merged: false,
        parent: null, children: [],
    };
    const path = [root];
    for (const [width, depth, name, change] of chart.boxes) {
        const parent = path[depth], merged = name < 0;
        if (!parent) continue;
        const elder = parent.children[parent.children.length - 1], growth = Number(change) / largestChange;
        path[depth + 1] = {
            start: elder ? elder.start + elder.width : parent.start,
            width,
            before: change === null ? null : withoutRounding(width - change, width),
            depth: depth + 1,
            name: merged ? '(narrow frames)' : chart.categories[name],
            library: merged ? '' : chart.libraries[chart.library_of[name]],
            colour: largestChange ? rampColour(chart.ramp, (growth + 1) / 2) : chart.colours[name] || PLAIN_FRAME,
            merged,
            parent,
            children: [],
        };
        parent.children.push(path[depth + 1]);
    }
    root.width = axisSpan(chart.x, [0, sumOfFrames(root.children).width])[1];
    return root;
}

/**
 * Zero, for a difference that is only the rounding of numbers as large as `size`.
 * @param {number} difference @param {number} size
 */
function withoutRounding(difference, size) {
    return Math.abs(difference) < size * 1e-7 ? 0 : difference;
}

/** @param {Frame[]} frames @returns {Weight} */
function sumOfFrames(frames) {
    return frames.reduce((sum, {width, before}) => ({width: sum.width + width, before: sum.before + Number(before)}),
        {width: 0, before: 0});
}

/**
 * What is spent in the frame itself.
 * @param {Frame} frame
 */
function selfWidth({width, children}) {
    return withoutRounding(width - sumOfFrames(children).width, width);
}

/**
 * Visits frames from the top, and the children of those that `visit` accepts.
 * @param {Frame} root
 * @param {(frame: Frame) => boolean} visit
 */
function walkFrames(root, visit) {
    const pending = [root];
    for (const frame of pending)
        if (visit(frame)) frame.children.forEach(child => pending.push(child));
}

/** @param {string} path */
function fileName(path) {
    return path.slice(path.lastIndexOf('/') + 1);
}

/**
 * By its function or its library. The library's folders count only for a text with a slash.
 * @param {Frame} frame @param {string} text In lower case.
 */
function frameMatches({name, library, merged, parent}, text) {
    if (!text || !parent || merged) return false;
    return [name, text.includes('/') ? library : fileName(library)].some(each => each.toLowerCase().includes(text));
}

/**
 * The frames that match, without those inside another, and the merged frames that may hide more.
 * @param {Frame} root @param {string} text
 */
function searchFrames(root, text) {
    /** @type {Frame[]} */
    const matched = [];
    /** @type {Frame[]} */
    const unknown = [];
    walkFrames(root, frame => {
        const matches = frameMatches(frame, text);
        if (matches || frame.merged) (matches ? matched : unknown).push(frame);
        return !matches;
    });
    return {matched, unknown};
}
