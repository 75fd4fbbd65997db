#include "stages/store/model/ir_graph.h"

const char *const ir_edge_kind_names[] = {"state", "depend", "value", "framestate", "root"};
const char *const ir_class_names[] = {"control", "depend", "value", "other"};
const char *const ir_list_names[] = {"preds", "succs", "trys", "dominates", "frontiers", "phis"};

static void block_clear(gpointer data) {
    IrBlock *block = data;
    g_string_free(block->catches, TRUE);
    g_string_free(block->code, TRUE);
    for (IrList list = 0; list < IR_LISTS; list++)
        g_array_unref(block->lists[list]);
}

IrGraph *ir_graph_new(void) {
    IrGraph *graph = g_new(IrGraph, 1);
    *graph = (IrGraph){
        .notes = g_string_new(NULL),
        .gates = g_array_new(FALSE, FALSE, sizeof(IrGate)),
        .edges = g_array_new(FALSE, FALSE, sizeof(IrEdge)),
        .blocks = g_array_new(FALSE, FALSE, sizeof(IrBlock)),
        .texts = g_string_chunk_new(4096),
    };
    g_array_set_clear_func(graph->blocks, block_clear);
    return graph;
}

void ir_graph_free(IrGraph *graph) {
    if (!graph)
        return;
    g_string_free(graph->notes, TRUE);
    g_array_unref(graph->gates);
    g_array_unref(graph->edges);
    g_array_unref(graph->blocks);
    g_string_chunk_free(graph->texts);
    g_free(graph);
}

const char *ir_graph_keep(IrGraph *graph, Text text) {
    if (!text.size)
        return NULL;
    if (g_utf8_validate_len(text.at, text.size, NULL))
        return g_string_chunk_insert_len(graph->texts, text.at, (gssize)text.size);
    g_autofree char *repaired = text_to_utf8(text);
    return g_string_chunk_insert(graph->texts, repaired);
}

IrBlock *ir_graph_add_block(IrGraph *graph, int id) {
    IrBlock block = {.id = id,
                     .idom = IR_NONE,
                     .depth = IR_NONE,
                     .loop_header = IR_NONE,
                     .catches = g_string_new(NULL),
                     .code = g_string_new(NULL)};
    for (IrList list = 0; list < IR_LISTS; list++)
        block.lists[list] = g_array_new(FALSE, FALSE, sizeof(int));
    return ir_block(graph, g_array_append_val(graph->blocks, block)->len - 1);
}

#define OP_IS(gate, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, (gate)->op)

const char *ir_gate_label(const IrGate *gate) {
    if (gate->bytecode && OP_IS(gate, "JS_BYTECODE"))
        return gate->bytecode;
    return gate->typedop ? gate->typedop : gate->op;
}

IrClass ir_gate_class(const IrGraph *graph, const IrGate *gate) {
    gboolean has[IR_EDGE_KINDS] = {FALSE};
    for (guint i = 0; i < gate->edge_count; i++)
        has[ir_gate_edge(graph, gate, i)->kind] = TRUE;
    gboolean only_follows_control =
        OP_IS(gate, "VALUE_SELECTOR", "DEPEND_SELECTOR", "DEPEND_RELAY", "LOOP_EXIT_DEPEND",
              "LOOP_EXIT_VALUE", "STATE_SPLIT", "GET_EXCEPTION");
    if (OP_IS(gate, "STATE_ENTRY") || (has[IR_STATE] && !only_follows_control))
        return IR_CLASS_CONTROL;
    if (OP_IS(gate, "DEPEND_ENTRY") || has[IR_DEPEND])
        return IR_CLASS_DEPEND;
    return OP_IS(gate, "ARG", "CONSTANT", "CONST_DATA") || has[IR_VALUE] ? IR_CLASS_VALUE
                                                                         : IR_CLASS_OTHER;
}

gboolean ir_edge_goes_back(const IrGate *gate, const IrEdge *edge) {
    static const char *const joins[IR_EDGE_KINDS] = {"LOOP_BEGIN", "DEPEND_SELECTOR",
                                                     "VALUE_SELECTOR"};
    return edge->slot == 1 && g_strcmp0(gate->op, joins[edge->kind]) == 0;
}
