// An IR dump as nodes and links, marked with what its pass changed.
'use strict';

/** @param {IrDump} dump @returns {IrView} */
function blockView(dump) {
    return {
        nodes: dump.blocks.map(block => ({
            id: block.id, text: `B${block.id} ${block.op || ''}`.trim(), group: 'control', change: '', facts: block,
        })),
        links: dump.blocks.flatMap(block =>
            block.succs.map((to, slot) => ({from: block.id, to, kind: 'state', slot}))),
    };
}

/** @param {IrGate} gate @param {IrNode['change']} change @returns {IrNode} */
function gateNode(gate, change) {
    return {id: gate.id, text: `${gate.id} ${gate.label}`, group: gate.class, change, facts: gate};
}

/** @param {IrEdge} edge */
function edgeKey({from, to, kind, slot}) {
    return `${from} ${to} ${kind} ${slot}`;
}

/** @param {IrEdge[]} edges @param {IrEdge[]} others */
function edgesNotIn(edges, others) {
    const known = new Set(others.map(edgeKey));
    return edges.filter(edge => !known.has(edgeKey(edge)));
}

/**
 * Gates are the same across passes when their ids are, and changed when their label or inputs differ. Removed gates
 * and edges are in the view too.
 * @param {IrDump} dump @param {IrDump | undefined} earlier @returns {IrView}
 */
function gateView(dump, earlier) {
    if (!earlier) return {nodes: dump.gates.map(gate => gateNode(gate, '')), links: dump.edges};
    const lost = edgesNotIn(earlier.edges, dump.edges);
    const rewired = new Set([...lost, ...edgesNotIn(dump.edges, earlier.edges)].map(edge => edge.to));
    const gone = new Map(earlier.gates.map(gate => [gate.id, gate]));
    const nodes = dump.gates.map(gate => {
        const was = gone.get(gate.id);
        gone.delete(gate.id);
        if (!was) return gateNode(gate, 'added');
        const news = {was: was.label === gate.label ? '' : was.label, inputs: rewired.has(gate.id) ? 'rewired' : ''};
        return gateNode({...gate, ...news}, news.was || news.inputs ? 'changed' : '');
    });
    return {
        nodes: nodes.concat([...gone.values()].map(gate => gateNode(gate, 'removed'))),
        links: dump.edges.concat(lost.map(edge => ({...edge, removed: true}))),
    };
}

/** @param {IrView} view @returns {IrView} */
function withoutRemoved({nodes, links}) {
    return {nodes: nodes.filter(node => node.change !== 'removed'), links: links.filter(link => !link.removed)};
}

/**
 * Without the hidden nodes and the kinds of edge that are off, nor the nodes that had only those.
 * @param {IrView} view @param {Set<number>} hidden @param {Set<string>} kindsOff @returns {IrView}
 */
function filteredView(view, hidden, kindsOff) {
    const endsOf = (/** @type {IrLink[]} */ links) => new Set(links.flatMap(link => [link.from, link.to]));
    const wanted = view.links.filter(link => !kindsOff.has(link.kind));
    const linked = endsOf(view.links), stillLinked = endsOf(wanted);
    const nodes = view.nodes.filter(({id}) => !hidden.has(id) && (stillLinked.has(id) || !linked.has(id)));
    const ids = new Set(nodes.map(node => node.id));
    return {nodes, links: wanted.filter(link => ids.has(link.from) && ids.has(link.to))};
}

/**
 * A number finds that id; other text finds labels and comments.
 * @param {IrNode[]} nodes
 * @param {string} text
 */
function findNodes(nodes, text) {
    if (/^\d+$/.test(text)) return nodes.filter(node => node.id === Number(text));
    return nodes.filter(({text: label, facts}) =>
        text !== '' && [label, facts.op, facts.comment].join('\n').toLowerCase().includes(text));
}
