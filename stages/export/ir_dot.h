/* An IR graph in Graphviz's language. A dump with basic blocks is drawn as those, with their code
 * or gates inside; any other as gates and their inputs. */
#pragma once

#include "stages/store/model/ir_graph.h"

typedef struct {
    GString *text;
    guint nodes;
    guint edges;
} IrDot;

void ir_dot_clear(IrDot *dot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IrDot, ir_dot_clear)

IrDot ir_dot_new(const IrGraph *graph);
