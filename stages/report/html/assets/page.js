// Builds the page from its content, and draws the small blocks.

/** @param {NoteBlock} note */
VIEWS.note = ({status, text}) => make('p', {className: status ? `notice ${status}` : 'remark'}, text);

/** @param {NumberBlock} metric */
VIEWS.number = ({title, name, value, note, status}) => make('div', {className: `tile ${status || ''}`},
    make('div', {}, title), make('b', {}, value), status && make('span', {}, status), remark(note), remark(name));

/** @param {OutcomeBlock} comparison */
VIEWS.outcome = ({status, sentences}) => make('div', {className: `outcome notice ${status}`},
    ...sentences.map(sentence => make('p', {}, sentence)));

/** @param {FailureBlock} failure */
VIEWS.failure = ({series, text, verdict, onset, followers, causes, runs}) => make('div',
    {className: `notice ${verdict}`},
    make('h3', {}, series ? `${series}: ${text}` : text),
    ...followers.map(follower => make('div', {}, `With it: ${follower}`)),
    make('div', {className: 'tools'}, marked({text: verdict, status: verdict}), onset, ...runs.map(marked)),
    remark(causes.length ? 'What else moved, the likeliest cause first:' : null),
    make('ol', {}, ...causes.map(cause => make('li', {}, cause))));

function showPage() {
    /** @type {Content} */
    const {title, status, sections} = JSON.parse(String(document.querySelectorAll('#content')[0].textContent));
    const filled = sections.filter(section => section.blocks.length);
    document.title = title;
    document.body.replaceChildren(
        make('header', {}, make('h1', {}, title), status && marked({text: status, status})),
        make('nav', {}, ...filled.map(({title: name}, at) => name && make('a', {href: `#s${at}`}, name))),
        make('main', {}, ...filled.map((section, at) => make('section', {id: `s${at}`},
            section.title && make('h2', {}, section.title), ...section.blocks.map(block => VIEWS[block.type](block))))),
        tip);
    if (plots.length) document.querySelectorAll('header')[0].append(plotHelp());
    whenPlaced.forEach(finish => finish());
}

addEventListener('DOMContentLoaded', showPage);
