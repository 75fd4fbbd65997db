// The IR viewer's menus, selection and details.

const EDGE_KINDS = ['state', 'depend', 'value', 'framestate', 'root'];
const PAN_STEP = 80;

/** @param {string} name @param {boolean} checked @param {(on: boolean) => void} changed */
function checkBox(name, checked, changed, className = '') {
    const input = make('input', {type: 'checkbox', name, checked, autocomplete: 'off'});
    input.onchange = () => changed(input.checked);
    return make('label', {className}, input, name);
}

/**
 * Keeps the choice if it is still offered.
 * @param {HTMLSelectElement} menu
 * @param {string[]} texts
 */
function offer(menu, texts, fallback = texts[0]) {
    const chosen = texts.includes(menu.value) ? menu.value : fallback;
    menu.replaceChildren();
    for (const text of new Set(texts)) menu.append(new Option(text || '(none)', text, false, text === chosen));
}

/** @param {IrDump} dump */
function passName(dump) {
    return `${dump.number}. ${dump.pass}`;
}

/** @param {unknown} fact */
function factText(fact) {
    return Array.isArray(fact) ? fact.join(typeof fact[0] === 'string' ? '\n' : ', ') : String(fact);
}

class IrViewer {
    /** @param {IrDump[]} dumps */
    constructor(dumps) {
        this.dumps = dumps;
        this.menus = ['file', 'function', 'pass'].map(name =>
            make('select', {name, autocomplete: 'off', onchange: () => this.choose()}));
        /** @type {IrView} */
        this.view = {nodes: [], links: []};
        this.shown = this.view;
        /** @type {Set<number>} */
        this.selected = new Set();
        /** @type {Set<number>} */
        this.hidden = new Set();
        /**
         * An id means one gate, or one block, through a function's passes, and nothing outside them.
         * @type {Map<string, Set<number>>}
         */
        this.hiddenBySubject = new Map();
        /** @type {Set<string>} */
        this.kindsOff = new Set();
        /** @type {string[]} */
        this.notes = [];
        this.showsRemoved = true;
        this.sought = '';
        this.matchIndex = -1;
        this.selectsMatches = false;
        this.canvas = new GraphCanvas((id, adding) => this.pick(id, adding));
        this.changes = liveLine('changes');
        this.found = liveLine('found');
        this.hiddenCount = liveLine('hidden-count remark');
        this.details = make('aside', {ariaLive: 'polite', tabIndex: -1});
        whenPlaced.push(() => this.choose());
    }

    /** @returns {[label: string, key: string, action: () => void][]} */
    commands() {
        const others = () => this.shown.nodes.map(node => node.id).filter(id => !this.selected.has(id));
        return [
            ['Select inputs', 'i', () => this.extend('to', 'from')],
            ['Select users', 'u', () => this.extend('from', 'to')],
            ['Hide', 'h', () => this.hide([...this.selected])],
            ['Hide the rest', 'r', () => this.hide(this.selected.size ? others() : [])],
            ['Show all', 's', () => {
                this.hidden.clear();
                this.draw();
            }],
            ['Fit', 'f', () => this.canvas.fit()],
        ];
    }

    element() {
        const {canvas} = this, commands = this.commands();
        const search = searchBox('Label or id', text => this.search(text));
        search.onkeydown = event => {
            if (event.key === 'Enter') this.nextMatch(event.shiftKey ? -1 : 1);
        };
        takeKeys(canvas.element, 'IR graph', {
            ...Object.fromEntries(commands.map(([, key, action]) => [key, action])),
            '+': () => canvas.zoom(1.25),
            '=': () => canvas.zoom(1.25),
            '-': () => canvas.zoom(0.8),
            '/': () => search.focus(),
            ArrowLeft: () => canvas.pan(PAN_STEP, 0),
            ArrowRight: () => canvas.pan(-PAN_STEP, 0),
            ArrowUp: () => canvas.pan(0, PAN_STEP),
            ArrowDown: () => canvas.pan(0, -PAN_STEP),
            Escape: () => this.pick(null, false),
        });
        return make('figure', {className: 'ir'},
            make('div', {className: 'tools'}, ...this.menus.map(menu => make('label', {}, menu.name, menu))),
            make('div', {className: 'tools'}, search, this.found,
                ...commands.map(([label, key, action]) => button(label, action, `Key: ${key.toUpperCase()}`)),
                this.hiddenCount),
            make('div', {className: 'tools'}, ...this.switches(), this.changes),
            make('div', {className: 'panes'}, canvas.element, this.details));
    }

    switches() {
        const kinds = EDGE_KINDS.map(kind => checkBox(kind, true, on => {
            if (on) this.kindsOff.delete(kind);
            else this.kindsOff.add(kind);
            this.draw();
        }, `kind ${kind}`));
        return kinds.concat(checkBox('removed gates', true, on => {
            this.showsRemoved = on;
            this.draw();
        }));
    }

    choose() {
        const [files, functions, passes] = this.menus;
        offer(files, this.dumps.map(dump => dump.file));
        const inFile = this.dumps.filter(dump => dump.file === files.value);
        offer(functions, inFile.map(dump => dump.function));
        const dumps = inFile.filter(dump => dump.function === functions.value);
        const firstWithGates = dumps.find(dump => dump.gates.length) || dumps[0];
        offer(passes, dumps.map(passName), passName(firstWithGates));
        const index = dumps.findIndex(dump => passName(dump) === passes.value), dump = dumps[index];
        const earlier = dump.gates.length ? dumps.slice(0, index).filter(each => each.gates.length).pop() : undefined;
        this.view = dump.gates.length ? gateView(dump, earlier) : blockView(dump);
        this.notes = dump.notes;
        this.describe(dump, earlier);
        this.turnTo(JSON.stringify([dump.file, dump.function, dump.gates.length > 0]));
        this.draw();
        if (this.selectsMatches) this.search(this.sought);
        else if (this.selected.size) this.canvas.centre([...this.selected][0]);
    }

    /** @param {string} subject */
    turnTo(subject) {
        const hidden = this.hiddenBySubject.get(subject) || new Set();
        this.hiddenBySubject.set(subject, hidden);
        if (hidden !== this.hidden) this.selected.clear();
        this.hidden = hidden;
    }

    /** @param {IrDump} dump @param {IrDump | undefined} earlier */
    describe(dump, earlier) {
        this.changes.replaceChildren(dump.gates.length ? `${dump.gates.length} gates` : `${dump.blocks.length} blocks`);
        if (!earlier) return;
        this.changes.append(`. Since ${passName(earlier)}: `);
        for (const change of ['added', 'changed', 'removed']) {
            const ids = this.view.nodes.filter(node => node.change === change).map(node => node.id);
            this.changes.append(make('button', {
                className: change, disabled: !ids.length, title: 'Select them', onclick: () => this.reveal(ids),
            }, `${ids.length} ${change}`), ' ');
        }
    }

    /**
     * What the switches let through, without the hidden nodes.
     * @param {Set<number>} hidden
     */
    available(hidden = new Set()) {
        return filteredView(this.showsRemoved ? this.view : withoutRemoved(this.view), hidden, this.kindsOff);
    }

    draw() {
        this.shown = this.available(this.hidden);
        this.canvas.show(this.shown);
        this.select([...this.selected]);
        const hidden = this.view.nodes.filter(node => this.hidden.has(node.id)).length;
        this.hiddenCount.textContent = hidden ? `${hidden} hidden` : '';
        this.countMatches();
    }

    /** @param {number[]} ids */
    select(ids) {
        const wanted = new Set(ids), nodes = this.shown.nodes.filter(node => wanted.has(node.id));
        this.selected = new Set(nodes.map(node => node.id));
        this.canvas.highlight(this.selected);
        if (nodes.length === 1) {
            this.details.replaceChildren(...this.detailsOf(nodes[0]));
            return;
        }
        const hint = 'Click or tap a gate for its details; with Ctrl, to select several.';
        const lines = nodes.length ? [`${nodes.length} selected`] : [hint, ...this.notes];
        this.details.replaceChildren(...lines.map(line => make('p', {className: 'remark'}, line)));
    }

    /**
     * Selects nodes, bringing back those that were hidden.
     * @param {number[]} ids
     */
    include(ids) {
        this.selectsMatches = false;
        if (ids.filter(id => this.hidden.delete(id)).length) this.draw();
        this.select(ids);
    }

    /** @param {number[]} ids */
    reveal(ids) {
        this.include(ids);
        this.canvas.centre(ids[0]);
    }

    /** @param {number | null} id @param {boolean} adding */
    pick(id, adding) {
        this.selectsMatches = false;
        const ids = new Set(adding ? this.selected : []);
        if (id !== null && !ids.delete(id)) ids.add(id);
        this.select([...ids]);
    }

    /**
     * Adds the far end of each link whose near end is selected.
     * @param {'from' | 'to'} near
     * @param {'from' | 'to'} far
     */
    extend(near, far) {
        const links = this.available().links.filter(link => this.selected.has(link[near]));
        this.include([...this.selected, ...links.map(link => link[far])]);
    }

    /** @param {number[]} ids */
    hide(ids) {
        ids.forEach(id => this.hidden.add(id));
        this.draw();
    }

    countMatches() {
        const shown = findNodes(this.shown.nodes, this.sought).length;
        const hidden = findNodes(this.view.nodes, this.sought).length - shown;
        this.matchIndex = -1;
        this.found.textContent = this.sought && `${shown} found${hidden ? `, and ${hidden} hidden` : ''}`;
    }

    /** @param {string} text */
    search(text) {
        this.sought = text;
        this.countMatches();
        this.reveal(findNodes(this.shown.nodes, text).map(node => node.id));
        this.selectsMatches = text !== '';
    }

    /** @param {number} direction */
    nextMatch(direction) {
        const matches = findNodes(this.shown.nodes, this.sought);
        if (!matches.length) return;
        this.matchIndex = (Math.max(this.matchIndex + direction, -1) + matches.length) % matches.length;
        this.found.textContent = `${this.matchIndex + 1} of ${matches.length}`;
        this.reveal([matches[this.matchIndex].id]);
    }

    /** @param {IrNode} node */
    detailsOf({id, text, change, facts}) {
        const names = new Map(this.view.nodes.map(node => [node.id, node.text]));
        /** @param {'from' | 'to'} near @param {'from' | 'to'} far */
        const neighbours = (near, far) => this.view.links.filter(link => link[near] === id).map(link =>
            make('div', {}, `${link.removed ? 'was ' : ''}${link.kind} ${link.slot} `,
                button(names.get(link[far]) || `${link[far]} (not listed)`, () => {
                    this.reveal([link[far]]);
                    this.details.focus({preventScroll: true}); // as the button goes
                })));
        const rows = Object.entries(facts)
            .map(([name, value]) => [name, factText(value)])
            .filter(([name, value]) => value && name !== 'id' && name !== 'label');
        return [
            make('h3', {}, change ? `${text} (${change})` : text),
            make('dl', {}, ...rows.flatMap(([name, value]) => [make('dt', {}, name), make('dd', {}, value)])),
            make('h3', {}, 'Inputs'), ...neighbours('to', 'from'),
            make('h3', {}, 'Users'), ...neighbours('from', 'to'),
        ];
    }
}

/** @param {{graphs: IrDump[]}} block */
VIEWS.ir = ({graphs}) => graphs.length ? new IrViewer(graphs).element() : make('div');
