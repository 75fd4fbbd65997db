// Builds the page from its content, and draws the small blocks.

/** @param {NoteBlock} note */
VIEWS.note = ({status, text}) => make('p', {className: status ? `notice ${status}` : 'remark'}, text);

/** @param {NumberBlock} metric */
VIEWS.number = ({title, name, value, note, status}) => make('div', {className: `tile ${status || ''}`},
    make('div', {}, title), make('b', {}, value), status && make('span', {}, status), remark(note), remark(name));

/** @param {OutcomeBlock} comparison */
VIEWS.outcome = ({status, sentences}) => make('div', {className: `outcome notice ${status}`},
    ...sentences.map(sentence => make('p', {}, sentence)));

function showPage() {
    /** @type {Content} */
    const {title, status, sections, index} = JSON.parse(String(document.querySelectorAll('#content')[0].textContent));
    const filled = sections.filter(section => section.blocks.length);
    document.title = title;
    document.body.replaceChildren(
        make('header', {}, make('h1', {}, title), status && marked({text: status, status}),
            index && make('a', {href: index}, 'All runs')),
        make('nav', {}, ...filled.map(({title: name}, at) => name && make('a', {href: `#s${at}`}, name))),
        make('main', {}, ...filled.map((section, at) => make('section', {id: `s${at}`},
            section.title && make('h2', {}, section.title), ...section.blocks.map(block => VIEWS[block.type](block))))),
        tip);
    if (plots.length) document.querySelectorAll('header')[0].append(plotHelp());
    whenPlaced.forEach(finish => finish());
}

addEventListener('DOMContentLoaded', showPage);
