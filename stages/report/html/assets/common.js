// What all views share. The scripts are joined into one, so they see each other's names.
'use strict';

/**
 * What draws each type of block.
 * @type {Record<string, (block: any) => HTMLElement>}
 */
const VIEWS = {};
/**
 * What needs its element to have a size.
 * @type {(() => void)[]}
 */
const whenPlaced = [];
const naturalOrder = new Intl.Collator('en', {numeric: true}).compare;
const FEW_DIGITS = new Intl.NumberFormat('en', {maximumSignificantDigits: 4});
const WHOLE = new Intl.NumberFormat('en', {maximumFractionDigits: 0});

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string | null)[]} children
 */
function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    for (const child of children)
        if (child) element.append(child);
    return element;
}

/** @param {string} text @param {() => void} onclick */
function button(text, onclick, title = '') {
    return make('button', {type: 'button', onclick, title}, text);
}

/** @param {string} label @param {(text: string) => void} changed Gets the text in lower case. */
function searchBox(label, changed) {
    const input = make('input', {type: 'search', placeholder: label, ariaLabel: label});
    input.autocomplete = 'off'; // or Back would restore its text, and not the result
    input.oninput = () => changed(input.value.trim().toLowerCase());
    return input;
}

/** @param {string | null} text */
function remark(text) {
    return text ? make('p', {className: 'remark'}, text) : null;
}

/** A line that a screen reader speaks when it changes. */
function liveLine(className = 'remark') {
    return make('span', {className, ariaLive: 'polite'});
}

/** @param {number} value */
function numberText(value) {
    return (Math.abs(value) >= 1000 ? WHOLE : FEW_DIGITS).format(value);
}

/** @param {number} value @param {string | null} unit */
function quantity(value, unit) {
    return unit ? `${numberText(value)} ${unit}` : numberText(value);
}

/** @param {Labelled} axis */
function heading({label, unit}) {
    return label && unit ? `${label} (${unit})` : label || unit || '';
}

/** @param {Marked} cell */
function marked({text, href, status}) {
    if (href) return make('a', {href}, text);
    return make('span', {className: status ? `badge ${status}` : ''}, text);
}

/** @param {string} colour As #rrggbb. */
function channels(colour) {
    return [1, 3, 5].map(at => parseInt(colour.slice(at, at + 2), 16));
}

/**
 * From 0 to 255.
 * @param {string} colour
 */
function lightness(colour) {
    const [red, green, blue] = channels(colour);
    return 0.299 * red + 0.587 * green + 0.114 * blue;
}

/** @param {string[]} ramp @param {number} fraction */
function rampColour(ramp, fraction) {
    return ramp[Math.round(clamp(fraction || 0, 0, 1) * (ramp.length - 1))];
}

/** @param {string[]} ramp @param {string} low @param {string} high */
function rampKey(ramp, low, high) {
    const bar = make('span', {className: 'ramp'});
    bar.style.background = `linear-gradient(to right, ${ramp.join()})`;
    return make('div', {className: 'legend remark'}, low, bar, high);
}

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
    return Math.min(Math.max(value, low), high);
}

/**
 * The lowest and highest number.
 * @param {(number | null)[][]} lists
 * @returns {Span}
 */
function extent(lists) {
    let low = Infinity, high = -Infinity;
    for (const list of lists)
        for (const value of list)
            if (value !== null) {
                low = Math.min(low, value);
                high = Math.max(high, value);
            }
    return low <= high ? [low, high] : [0, 1];
}

/** @param {Axis} axis @param {Span} data @returns {Span} */
function axisSpan(axis, [low, high]) {
    return [axis.min === null ? low : axis.min, axis.max === null ? high : axis.max];
}

/** @param {string} colour */
function swatch(colour) {
    const element = make('span', {className: 'swatch'});
    element.style.background = colour;
    return element;
}

/** @param {ChartBlock} chart @param {(Node | null)[]} parts */
function figure(chart, ...parts) {
    const element = make('figure', {}, make('h3', {}, chart.title), remark(chart.note), ...parts);
    element.dataset.chart = chart.name;
    return element;
}

/**
 * Makes an element a stop of the Tab key, with keys of its own.
 * @param {HTMLElement} element @param {string} label
 * @param {Record<string, (event: KeyboardEvent) => void>} actions
 */
function takeKeys(element, label, actions) {
    element.tabIndex = 0;
    element.setAttribute('role', 'application');
    element.ariaLabel = label;
    element.addEventListener('keydown', event => {
        const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
        if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        action(event);
    });
}

const tip = make('div', {id: 'tip', hidden: true, ariaLive: 'polite'});
let scrollAtTip = 0;

/** @param {number} x @param {number} y @param {string} title @param {Reading[]} readings */
function showTip(x, y, title, readings) {
    tip.replaceChildren(make('b', {}, title), ...readings.map(({name, text, colour}) =>
        make('div', {}, colour ? swatch(colour) : null, make('span', {}, name), make('b', {}, text))));
    tip.hidden = false;
    tip.style.left = '0';
    scrollAtTip = scrollY;
    const fits = x + tip.offsetWidth + 32 < innerWidth;
    tip.style.left = `${Math.max(fits ? x + 16 : x - 16 - tip.offsetWidth, 0)}px`;
    tip.style.top = `${Math.max(Math.min(y + 12, innerHeight - tip.offsetHeight - 4), 0)}px`;
}

function hideTip() {
    tip.hidden = true;
}

// A tip must not outstay what it explains, and a finger never leaves as a mouse does.
addEventListener('scroll', () => scrollY === scrollAtTip || hideTip());
addEventListener('pointerdown', event => event.pointerType === 'touch' && hideTip(), {capture: true});
