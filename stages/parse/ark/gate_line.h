/* A gate as ArkCompiler prints it. It looks like JSON and is not: a comment is not escaped, and an
 * unset input is a bare N.
 *
 *     {"id":7, "op":"ADD", "MType":"I32, bitfield=0, type=T, stamp=0, mark=0, ",
 *      "in":[[STATE], [DEPEND], [VALUE], [FRAMESTATE], [ROOT]], "out":[...]},
 */
#pragma once

#include "stages/store/model/ir_graph.h"

#define GATE_OPENING "{\"id\":"

/* Takes a number that can be a gate's or a block's id. */
gboolean ark_take_id(Text *text, int *id);
/* Appends the gate's inputs to the graph's edges, but not the gate. On failure it appends none. */
gboolean ark_read_gate(Text line, IrGraph *graph, IrGate *gate);
