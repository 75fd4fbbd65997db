/* An IR graph as one JSON object, in which what is absent has no key:
 *
 *     {file, function, pass, number, line, notes: [TEXT],
 *      gates: [{id, op, label, class, block, bytecode, typedop, comment, machine_type, bitfield,
 *               type, stamp, mark}],
 *      edges: [{from, to, kind, slot, back}],
 *      blocks: [{id, op, idom, depth, loop_header, dead, pc, catches: [TEXT], code: [TEXT],
 *                preds, succs, trys, dominates, frontiers, phis}]}
 */
#pragma once

#include "base/json_writer.h"
#include "stages/store/model/ir_graph.h"

void ir_graph_write_json(const IrGraph *graph, JsonWriter *json);
