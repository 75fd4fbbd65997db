// How charts look now: light or dark, wide or narrow. Paper is light and narrow.

const darkScheme = matchMedia('(prefers-color-scheme: dark)');
const narrowScreen = matchMedia('(max-width: 640px)');
/**
 * What paints itself again when the look changes.
 * @type {(() => void)[]}
 */
const whenLookChanges = [];
let isPrinting = false;

function isDark() {
    return darkScheme.matches && !isPrinting;
}

function isNarrow() {
    return narrowScreen.matches || isPrinting;
}

function changeLook() {
    whenLookChanges.forEach(repaint => repaint());
}

/**
 * Paints now, and whenever the look changes.
 * @param {() => void} paint
 */
function keepPainted(paint) {
    whenLookChanges.push(paint);
    paint();
}

/** @param {Series} series */
function colourOf(series) {
    return isDark() ? series.dark_colour : series.colour;
}

function inkColour() {
    return getComputedStyle(document.body).color;
}

/** @param {boolean} printing */
function setPrinting(printing) {
    isPrinting = printing;
    document.documentElement.classList.toggle('printing', printing);
    changeLook();
}

darkScheme.addEventListener('change', changeLook);
narrowScreen.addEventListener('change', changeLook);
addEventListener('beforeprint', () => setPrinting(true));
addEventListener('afterprint', () => setPrinting(false));
