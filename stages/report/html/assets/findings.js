// The start of index.html: each finding's sentence, the grid, and each finding's detail.

/** @param {FindingBlock} finding */
VIEWS.finding = ({verdict, number, text, index}) => make('p', {className: `notice finding ${verdict}`},
    number, text, ' ', make('a', {href: `#finding${index}`}, 'Detail'));

/** @param {GridBlock} grid */
VIEWS.grid = ({rows, columns, cells}) => make('figure', {className: 'grid'}, make('table', {},
    make('thead', {}, make('tr', {}, make('td'), ...columns.map(name => make('th', {scope: 'col'}, name)))),
    make('tbody', {}, ...rows.map((name, row) => make('tr', {}, make('th', {scope: 'row'}, name),
        ...cells[row].map(({word, status, detail}) =>
            make('td', {className: status}, marked(word), remark(detail))))))));

/** @param {string} name What a config calls it. */
function configName(name) {
    return name ? make('code', {className: 'remark'}, name) : null;
}

/** @param {string} caption @param {Detail[]} details */
function detailList(caption, details) {
    if (!details.length) return null;
    return make('div', {}, make('h4', {}, caption), make('ul', {}, ...details.map(({title, name, outcome}) =>
        make('li', {}, title, ' ', configName(name), make('div', {}, outcome)))));
}

/** @param {Lead} lead */
function leadItem({series, outcome, lastGood, firstBad, judged}) {
    const good = lastGood.text ? ['last good ', marked(lastGood), ', '] : ['no good build on record, '];
    const now = judged.text === firstBad.text ? [] : [', judged ', marked(judged)];
    return make('li', {}, make('b', {}, series), `: ${outcome}`,
        make('div', {}, ...good, 'first bad ', marked(firstBad), ...now));
}

/** @param {EvidenceBlock} evidence */
VIEWS.evidence = ({index, title, name, reason, leads, others, cut, causes}) => make('figure',
    {className: 'evidence', id: `finding${index}`},
    make('h3', {}, title, ' ', configName(name)),
    make('ul', {}, ...leads.map(leadItem)),
    remark(reason && `In ${leads[0].series}: ${reason}.`),
    detailList('With it', others),
    remark(cut ? 'The table of checks has the rest.' : null),
    detailList(`Likely causes in ${leads[0].series}`, causes.slice(0, 3)),
    causes.length > 3
        ? make('details', {}, make('summary', {}, 'What else moved'), detailList('', causes.slice(3)))
        : null);
