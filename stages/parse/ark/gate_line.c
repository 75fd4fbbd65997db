#include "stages/parse/ark/gate_line.h"

gboolean ark_take_id(Text *text, int *id) {
    Text rest = *text;
    gint64 number = 0;
    if (!text_take_int(&rest, &number) || number < 0 || number > G_MAXINT)
        return FALSE;
    *id = (int)number;
    *text = rest;
    return TRUE;
}

static const char *find_last(Text text, Text needle) {
    for (size_t end = text.size; end >= needle.size; end--)
        if (text.at[end - 1] == needle.at[needle.size - 1] &&
            text_ends((Text){text.at, end}, needle))
            return text.at + end - needle.size;
    return NULL;
}

/* From the end of `key` to the next `stop`, or to the end. Empty without the key. */
static Text value_after(Text text, Text key, Text stop) {
    const char *found = text_find(text, key);
    if (!found)
        return TEXT("");
    Text value = text_between(found + key.size, text_end(text));
    const char *end = text_find(value, stop);
    return end ? text_between(value.at, end) : value;
}

static gboolean take_mark(Text *text, Text mark) {
    text_skip_blanks(text);
    return text_take(text, mark);
}

static gboolean take_list(Text *text, IrEdgeKind kind, GArray *edges) {
    if (!take_mark(text, TEXT("[")))
        return FALSE;
    for (IrEdge edge = {.kind = kind}; !take_mark(text, TEXT("]")); edge.slot++) {
        if (edge.slot && !take_mark(text, TEXT(",")))
            return FALSE;
        if (take_mark(text, TEXT("N")))
            continue;
        if (!ark_take_id(text, &edge.input))
            return FALSE;
        g_array_append_val(edges, edge);
    }
    return TRUE;
}

static gboolean take_inputs(Text *text, GArray *edges) {
    guint first = edges->len;
    IrEdgeKind kind = 0;
    do {
        if (kind == IR_EDGE_KINDS || !take_list(text, kind++, edges))
            return FALSE;
    } while (take_mark(text, TEXT(",")));
    /* Compilers from before frame states print four lists, of which the last is the root. */
    for (guint i = first; kind == IR_EDGE_KINDS - 1 && i < edges->len; i++)
        if (g_array_index(edges, IrEdge, i).kind == IR_FRAME_STATE)
            g_array_index(edges, IrEdge, i).kind = IR_ROOT;
    return kind >= IR_EDGE_KINDS - 1 && take_mark(text, TEXT("]"));
}

static int read_number(Text text) {
    int number = IR_NONE;
    ark_take_id(&text, &number);
    return number;
}

static gboolean read_bitfield(Text text, IrGraph *graph, IrGate *gate) {
    if (!text.size)
        return TRUE;
    guint base = text_take(&text, TEXT("0x")) ? 16 : 10;
    g_autofree char *digits = g_strndup(text.at, text.size);
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(digits, base, 0, G_MAXUINT64, &value, NULL))
        return FALSE;
    char decimal[24];
    g_snprintf(decimal, sizeof decimal, "%" G_GUINT64_FORMAT, value);
    gate->bitfield = ir_graph_keep(graph, text_of(decimal));
    return TRUE;
}

static gboolean read_mtype(Text text, IrGraph *graph, IrGate *gate) {
    /* The type holds commas of its own, so it ends only at the next name. */
    Text type = text_trim(value_after(text, TEXT(", type="), TEXT(", stamp=")));
    type.size -= text_ends(type, TEXT(","));
    gate->type = ir_graph_keep(graph, type);
    gate->stamp = read_number(value_after(text, TEXT(", stamp="), TEXT(",")));
    gate->mark = read_number(value_after(text, TEXT(", mark="), TEXT(",")));
    Text bitfield = value_after(text, TEXT(", bitfield="), TEXT(","));
    gate->machine_type = ir_graph_keep(graph, text_take_until(&text, ','));
    return gate->machine_type && read_bitfield(bitfield, graph, gate);
}

/* The comment in `text` runs to its last quote. */
static Text comment_in(Text text, Text *before) {
    const Text key = TEXT("\"comment\":\"");
    const char *found = text_find(text, key);
    *before = found ? text_between(text.at, found) : text;
    Text rest = found ? text_between(found + key.size, text_end(text)) : TEXT("");
    const char *end = text_find_last(rest, '"');
    return end ? text_between(rest.at, end) : TEXT("");
}

/* `head` is what stands before "in", and `tail` what follows it. */
static gboolean read_fields(Text head, Text tail, IrGraph *graph, IrGate *gate) {
    const Text mtype_key = TEXT("\"MType\":\"");
    const Text quote = TEXT("\"");
    Text keys;
    Text comment = comment_in(head, &keys);
    Text mtype = keys;
    if (!text_find(keys, mtype_key)) {
        const char *after_comment = find_last(head, mtype_key);
        if (!after_comment)
            return FALSE;
        mtype = text_between(after_comment, text_end(head));
        comment = comment_in(text_between(head.at, after_comment), &keys);
    }
    gate->comment = ir_graph_keep(graph, comment.size ? comment : comment_in(tail, &tail));
    gate->op = ir_graph_keep(graph, value_after(keys, TEXT("\"op\":\""), quote));
    gate->bytecode = ir_graph_keep(graph, value_after(keys, TEXT("\"bytecode\":\""), quote));
    gate->typedop = ir_graph_keep(graph, value_after(keys, TEXT("\"typedop\":\""), quote));
    /* Two lines that ran together have two ops. */
    return gate->op && find_last(keys, TEXT("\"op\":")) == text_find(keys, TEXT("\"op\":")) &&
           read_mtype(value_after(mtype, mtype_key, quote), graph, gate);
}

gboolean ark_read_gate(Text line, IrGraph *graph, IrGate *gate) {
    const Text inputs_key = TEXT("\"in\":[");
    *gate = (IrGate){.block = IR_NONE, .first_edge = graph->edges->len};
    const char *inputs = find_last(line, inputs_key);
    if (!inputs || !text_take(&line, TEXT(GATE_OPENING)) || !ark_take_id(&line, &gate->id) ||
        !text_starts(line, TEXT(",")) ||
        !(text_ends(line, TEXT("},")) || text_ends(line, TEXT("}"))))
        return FALSE;
    Text tail = text_between(inputs + inputs_key.size, text_end(line));
    if (!take_inputs(&tail, graph->edges) ||
        !read_fields(text_between(line.at, inputs), tail, graph, gate)) {
        g_array_set_size(graph->edges, gate->first_edge);
        return FALSE;
    }
    gate->edge_count = graph->edges->len - gate->first_edge;
    return TRUE;
}
