#include "stages/store/model/ir_json.h"

static void put_text(JsonWriter *json, const char *key, const char *value) {
    if (value)
        json_put_string(json_key(json, key), value);
}

static void put_number(JsonWriter *json, const char *key, gint64 value) {
    if (value != IR_NONE)
        json_put_int(json_key(json, key), value);
}

static void put_flag(JsonWriter *json, const char *key, gboolean value) {
    if (value)
        json_put_bool(json_key(json, key), TRUE);
}

static void put_lines(JsonWriter *json, const char *key, const GString *lines) {
    json_open_array(json_key(json, key));
    for (Text rest = {lines->str, lines->len}; rest.size;)
        json_put_text(json, text_take_until(&rest, '\n'));
    json_close_array(json);
}

static void open_element(JsonWriter *json) {
    json_new_line(json);
    json_open_object(json);
}

static void put_gate(JsonWriter *json, const IrGraph *graph, const IrGate *gate) {
    open_element(json);
    put_number(json, "id", gate->id);
    put_text(json, "op", gate->op);
    put_text(json, "label", ir_gate_label(gate));
    put_text(json, "class", ir_class_names[ir_gate_class(graph, gate)]);
    put_number(json, "block", gate->block);
    put_text(json, "bytecode", gate->bytecode);
    put_text(json, "typedop", gate->typedop);
    put_text(json, "comment", gate->comment);
    put_text(json, "machine_type", gate->machine_type);
    put_text(json, "bitfield", gate->bitfield);
    put_text(json, "type", gate->type);
    put_number(json, "stamp", gate->stamp);
    put_number(json, "mark", gate->mark);
    json_close_object(json);
}

static void put_inputs(JsonWriter *json, const IrGraph *graph, const IrGate *gate) {
    for (guint i = 0; i < gate->edge_count; i++) {
        const IrEdge *edge = ir_gate_edge(graph, gate, i);
        open_element(json);
        put_number(json, "from", edge->input);
        put_number(json, "to", gate->id);
        put_text(json, "kind", ir_edge_kind_names[edge->kind]);
        put_number(json, "slot", edge->slot);
        put_flag(json, "back", ir_edge_goes_back(gate, edge));
        json_close_object(json);
    }
}

static void put_block(JsonWriter *json, const IrBlock *block) {
    open_element(json);
    put_number(json, "id", block->id);
    put_text(json, "op", block->op);
    put_number(json, "idom", block->idom);
    put_number(json, "depth", block->depth);
    put_number(json, "loop_header", block->loop_header);
    put_flag(json, "dead", block->dead);
    put_text(json, "pc", block->pc);
    put_lines(json, "catches", block->catches);
    put_lines(json, "code", block->code);
    for (IrList list = 0; list < IR_LISTS; list++) {
        json_open_array(json_key(json, ir_list_names[list]));
        for (guint i = 0; i < block->lists[list]->len; i++)
            json_put_int(json, g_array_index(block->lists[list], int, i));
        json_close_array(json);
    }
    json_close_object(json);
}

void ir_graph_write_json(const IrGraph *graph, JsonWriter *json) {
    json_open_object(json);
    put_text(json, "file", graph->file);
    put_text(json, "function", graph->function);
    put_text(json, "pass", graph->pass);
    put_number(json, "number", graph->number);
    put_number(json, "line", graph->line);
    put_lines(json, "notes", graph->notes);
    json_open_array(json_key(json, "gates"));
    for (guint i = 0; i < graph->gates->len; i++)
        put_gate(json, graph, ir_gate(graph, i));
    json_close_array(json);
    json_open_array(json_key(json, "edges"));
    for (guint i = 0; i < graph->gates->len; i++)
        put_inputs(json, graph, ir_gate(graph, i));
    json_close_array(json);
    json_open_array(json_key(json, "blocks"));
    for (guint i = 0; i < graph->blocks->len; i++)
        put_block(json, ir_block(graph, i));
    json_close_array(json);
    json_close_object(json);
}
