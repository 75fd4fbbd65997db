// Tables that sort and filter.

// On a phone a table does not scroll by itself, so that a swipe moves the page.
const phoneWidth = matchMedia('(max-width: 600px)');
const FIRST_ROWS = phoneWidth.matches ? 10 : 100;
const MIN_ROWS_TO_FILTER = 8;
const FINE = new Intl.NumberFormat('en', {maximumFractionDigits: 3});

/** @param {Cell} cell */
function cellValue(cell) {
    return cell !== null && typeof cell === 'object' ? cell.text : cell;
}

/**
 * Seconds keep their milliseconds, and ids get no separators.
 * @param {Cell} cell
 * @param {Labelled} column
 */
function cellText(cell, {unit}) {
    if (typeof cell !== 'number') return String(cellValue(cell) || '');
    if (!unit && Number.isInteger(cell)) return String(cell);
    return unit === 's' && Math.abs(cell) >= 1 ? FINE.format(cell) : numberText(cell);
}

/** @param {Cell} cell @param {Labelled} column */
function cellElement(cell, column) {
    const element = typeof cell === 'number' ?
        make('td', {className: 'number', title: String(cell)}, cellText(cell, column)) :
        make('td', {}, cell !== null && typeof cell === 'object' ? marked(cell) : cell);
    element.dataset.column = heading(column);
    return element;
}

/**
 * Empty cells come last either way.
 * @param {Cell[][]} rows
 * @param {number} column
 * @param {number} sign
 */
function sortedRows(rows, column, sign) {
    return rows.slice().sort((first, second) => {
        const a = cellValue(first[column]), b = cellValue(second[column]);
        if (a === null || b === null) return Number(a === null) - Number(b === null);
        if (typeof a === 'number' && typeof b === 'number') return sign * (a - b);
        return sign * naturalOrder(String(a), String(b));
    });
}

/**
 * What a filter searches: the row as it is shown, with its numbers also as they are typed.
 * @param {Cell[]} row @param {Labelled[]} columns
 */
function rowText(row, columns) {
    return row.map((cell, at) => {
        const text = cellText(cell, columns[at]);
        return typeof cell === 'number' ? `${text}\n${text.replace(/,/g, '')}` : text;
    }).join('\n').toLowerCase();
}

/**
 * A text passes when it has every word and "quoted phrase", and none that follows a minus. -5 is a number.
 * @param {string} typed
 * @returns {(text: string) => boolean}
 */
function wordFilter(typed) {
    const terms = [...typed.matchAll(/(-(?![\d,.]+(?:\s|$)))?(?:["“”]([^"“”]*)["“”]?|(\S*))/g)]
        .map(([, minus, phrase, word]) => ({wanted: !minus, words: phrase || word}))
        .filter(({words}) => words);
    return text => terms.every(({wanted, words}) => text.includes(words) === wanted);
}

/**
 * Its text is kept in the page's history, so it is there, and applied, after Back.
 * @param {TableBlock} table @param {(text: string) => void} changed Also called at once.
 */
function filterBox(table, changed) {
    const key = ['filter', table.title, ...table.columns.map(heading)].join('\n');
    const input = searchBox('Filter rows; -word excludes', changed);
    input.value = (history.state || {})[key] || '';
    input.onchange = () => history.replaceState({...history.state, [key]: input.value}, '');
    changed(input.value.trim().toLowerCase());
    return input;
}

/** @param {number} shown @param {number | null} matched Null without a filter. @param {number} all */
function rowCount(shown, matched, all) {
    const rows = `${WHOLE.format(all)} rows`, first = `first ${shown} shown`;
    if (matched === null) return shown < all ? `${rows}, ${first}` : rows;
    const matches = `${WHOLE.format(matched)} ${matched === 1 ? 'match' : 'matches'} in ${rows}`;
    return shown < matched ? `${matches}, ${first}` : matches;
}

/**
 * Where the columns do not fit a phone, each row becomes a card of labelled values.
 * @param {Element} box
 */
function fitColumns(box) {
    box.classList.remove('cards');
    if (phoneWidth.matches && box.scrollWidth > box.clientWidth) box.classList.add('cards');
}

/** @param {TableBlock} table @param {(rows: Cell[][]) => void} sorted */
function sortingHeaders(table, sorted) {
    const headers = table.columns.map((column, index) => {
        const numeric = table.rows.some(row => typeof row[index] === 'number');
        const header = make('th', {scope: 'col', className: numeric ? 'number' : ''});
        header.append(button(heading(column), () => {
            const falling = header.ariaSort ? header.ariaSort === 'ascending' : numeric;
            headers.forEach(each => each.removeAttribute('aria-sort'));
            header.ariaSort = falling ? 'descending' : 'ascending';
            sorted(sortedRows(table.rows, index, falling ? -1 : 1));
        }));
        return header;
    });
    return make('thead', {}, make('tr', {}, ...headers));
}

/** @param {TableBlock} table */
function tableBody(table) {
    let rows = table.rows, limit = FIRST_ROWS, typed = '';
    /** @type {Map<Cell[], string> | undefined} */
    let texts;
    const body = make('tbody'), count = liveLine('count remark');
    const head = sortingHeaders(table, sorted => {
        rows = sorted;
        fill();
    });
    const box = make('div', {className: 'scroll'}, make('table', {}, head, body));
    const more = button('Show all', () => {
        const firstNew = limit;
        limit = Infinity;
        fill();
        body.rows[firstNew].tabIndex = -1;
        body.rows[firstNew].focus(); // as the button goes
    });
    function matchingRows() {
        if (!typed) return rows;
        const known = texts = texts || new Map(rows.map(row => [row, rowText(row, table.columns)]));
        const passes = wordFilter(typed);
        return rows.filter(row => passes(known.get(row) || ''));
    }
    function fill() {
        const found = matchingRows(), shown = found.slice(0, limit);
        body.replaceChildren(...shown.map(row =>
            make('tr', {}, ...row.map((cell, at) => cellElement(cell, table.columns[at])))));
        count.textContent = rowCount(shown.length, typed ? found.length : null, rows.length);
        more.hidden = shown.length === found.length;
        fitColumns(box);
    }
    const filter = rows.length < MIN_ROWS_TO_FILTER ? null : filterBox(table, text => {
        typed = text;
        fill();
    });
    if (!filter) fill();
    whenPlaced.push(() => fitColumns(box));
    phoneWidth.addEventListener('change', () => fitColumns(box));
    const element = make('div', {className: 'table'}, remark(table.note),
        filter && make('div', {className: 'tools'}, filter, count), box, more);
    element.dataset.title = table.title || '';
    return element;
}

/** @param {TableBlock} table */
VIEWS.table = table => {
    if (!table.folded)
        return make('figure', {}, table.title && make('h3', {}, table.title), tableBody(table));
    const fold = make('details', {}, make('summary', {}, table.title));
    fold.addEventListener('toggle', () => {
        fold.append(tableBody(table));
        fold.querySelectorAll('.scroll').forEach(fitColumns);
    }, {once: true});
    return fold;
};
