#include "stages/parse/ark/dumps.h"

#include "stages/parse/ark/block_lines.h"
#include "stages/parse/ark/gate_line.h"
#include "stages/parse/input/scan.h"
#include "stages/store/model/ir_rows.h"

#define UNNAMED "(unnamed)"
#define SCHEDULE "Scheduling"

typedef struct {
    char *full_name; /* NAME@FILE */
    gint64 id;       /* 0 until it has a dump */
    int namesakes;   /* methods of this name that came before */
    int dumps;
} Function;

typedef enum {
    DUMP_OPEN_ENDED, /* lasts until the next banner */
    DUMP_WITH_END,
    DUMP_STRAY, /* it has no banner */
} DumpKind;

struct Dumps {
    Source *source;
    GHashTable *functions; /* full name -> the latest Function */
    Function *function;    /* the one that was named last */
    gint64 stored;

    IrGraph *graph; /* the open dump, or NULL */
    DumpKind kind;
    GHashTable *gate_ids;
    BlockReader blocks;
    gboolean in_block; /* and no blank line has come since its heading */
};

static void function_free(gpointer data) {
    g_free(((Function *)data)->full_name);
    g_free(data);
}

static Function *find_function(Dumps *dumps, Text name) {
    g_autofree char *full_name = text_to_utf8(text_trim(name));
    Function *function = g_hash_table_lookup(dumps->functions, full_name);
    if (!function) {
        function = g_new0(Function, 1);
        function->full_name = g_steal_pointer(&full_name);
        g_hash_table_insert(dumps->functions, function->full_name, function);
    }
    return function;
}

Dumps *dumps_new(Source *source) {
    Dumps *dumps = g_new0(Dumps, 1);
    dumps->source = source;
    dumps->functions = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, function_free);
    dumps->function = find_function(dumps, TEXT(UNNAMED));
    dumps->gate_ids = g_hash_table_new(NULL, NULL);
    return dumps;
}

void dumps_free(Dumps *dumps) {
    if (!dumps)
        return;
    ir_graph_free(dumps->graph);
    g_hash_table_unref(dumps->functions);
    g_hash_table_unref(dumps->gate_ids);
    g_free(dumps);
}

static gint64 function_id(Source *source, Function *function) {
    if (function->id)
        return function->id;
    const char *at = strrchr(function->full_name, '@');
    g_autoptr(GString) name =
        g_string_new_len(function->full_name, at ? at - function->full_name : -1);
    if (function->namesakes)
        g_string_append_printf(name, "#%d", function->namesakes + 1);
    return function->id = source_add_ir_function(source, at ? at + 1 : "", name->str);
}

static gboolean is_empty(const IrGraph *graph) {
    return !graph->gates->len && !graph->blocks->len;
}

/* `by_end` says that the dump's own closing banner ended it. */
static void close_dump(Dumps *dumps, gboolean by_end) {
    g_autoptr(IrGraph) graph = g_steal_pointer(&dumps->graph);
    dumps->blocks = (BlockReader){0};
    dumps->in_block = FALSE;
    g_hash_table_remove_all(dumps->gate_ids);
    /* Banners also head statistics, and the verifier prints single gates outside any dump. */
    if (!graph || is_empty(graph) || (dumps->kind == DUMP_STRAY && !by_end && !graph->blocks->len))
        return;
    if (dumps->kind == DUMP_STRAY)
        source_count_damage(dumps->source, ISSUE_CORRUPT, "dumps without a banner", "line",
                            graph->line);
    else if (dumps->kind == DUMP_WITH_END && !by_end)
        source_count_damage(dumps->source, ISSUE_TRUNCATED, "dumps without their closing banner",
                            "line", graph->line);
    graph->number = ++dumps->function->dumps;
    source_add_ir_graph(dumps->source, function_id(dumps->source, dumps->function), graph);
    dumps->stored++;
}

static void open_dump(Dumps *dumps, DumpKind kind, Text pass, gint64 line) {
    close_dump(dumps, FALSE);
    dumps->kind = kind;
    dumps->graph = ir_graph_new();
    dumps->graph->pass = ir_graph_keep(dumps->graph, pass.size ? pass : TEXT(UNNAMED));
    dumps->graph->line = line;
}

/* "aot method [NAME] log:", or "aot method [NAME] recordName [RECORD] log:". */
static void read_method(Dumps *dumps, Text rest) {
    close_dump(dumps, FALSE);
    const char *end = text_find(rest, TEXT("] recordName"));
    end = end ? end : text_find_last(rest, ']');
    Function *function = find_function(dumps, end ? text_between(rest.at, end) : rest);
    if (function->id)
        *function = (Function){function->full_name, .namesakes = function->namesakes + 1};
    dumps->function = function;
}

/* "After PASS [NAME]", or "After inlining [CALLEE] Caller method [NAME]". */
static void open_named_dump(Dumps *dumps, Text title, gint64 line) {
    const Text caller_key = TEXT("Caller method [");
    open_dump(dumps, DUMP_WITH_END, text_trim(text_take_until(&title, '[')), line);
    const char *caller = text_find(title, caller_key);
    if (caller) {
        Text callee = text_trim(text_between(title.at, caller));
        g_autofree char *note = g_strdup_printf(
            "callee: %.*s", (int)callee.size - text_ends(callee, TEXT("]")), callee.at);
        ark_append_line(dumps->graph->notes, text_of(note));
        title = text_between(caller + caller_key.size, text_end(title));
    }
    text_drop_suffix(&title, TEXT("]"));
    dumps->function = find_function(dumps, title);
}

static void read_banner(Dumps *dumps, Text title, gint64 line) {
    title = text_trim(text_strip(title, "="));
    const IrGraph *open = dumps->graph;
    gboolean is_schedule = text_equal(title, TEXT(SCHEDULE));
    gboolean ends_schedule = is_schedule && open &&
                             (g_str_equal(open->pass, SCHEDULE) ||
                              (dumps->kind == DUMP_STRAY && open->blocks->len && open->gates->len));
    Text rest = title;
    if (ends_schedule || text_equal_any_case(text_take_word(&rest), TEXT("End")))
        close_dump(dumps, TRUE);
    else if (text_ends(title, TEXT("]")) && memchr(title.at, '[', title.size))
        open_named_dump(dumps, title, line);
    /* The linearizer heads its blocks with a second banner, right under that of its pass. */
    else if (is_schedule || !open || dumps->kind != DUMP_WITH_END || !is_empty(open))
        open_dump(dumps, is_schedule ? DUMP_WITH_END : DUMP_OPEN_ENDED, title, line);
}

static gboolean holds_bytecode(const IrGraph *graph) {
    return graph->blocks->len && !ir_block(graph, 0)->op;
}

static gboolean read_gate(Dumps *dumps, Text text, gint64 line) {
    IrBlock *block = dumps->blocks.block;
    if (dumps->in_block && block && block->code->len && holds_bytecode(dumps->graph)) {
        ark_append_line(block->code, text);
        return TRUE;
    }
    if (!dumps->graph || holds_bytecode(dumps->graph))
        open_dump(dumps, DUMP_STRAY, TEXT(UNNAMED), line);
    IrGate gate;
    if (!ark_read_gate(text, dumps->graph, &gate))
        return dumps->kind == DUMP_STRAY && is_empty(dumps->graph);
    if (!g_hash_table_add(dumps->gate_ids, GINT_TO_POINTER(gate.id))) {
        g_array_set_size(dumps->graph->edges, gate.first_edge);
        return dumps->kind == DUMP_STRAY;
    }
    gate.block = dumps->blocks.block ? dumps->blocks.block->id : IR_NONE;
    dumps->blocks.in_list = FALSE;
    g_array_append_val(dumps->graph->gates, gate);
    return TRUE;
}

static gboolean read_block_heading(Dumps *dumps, Text text, gint64 line) {
    /* Every dump lists block 0 first, so a second one means that a banner was lost. */
    gboolean restarts = dumps->graph && dumps->graph->blocks->len &&
                        (text_starts(text, TEXT("B0:")) || text_starts(text, TEXT("B0_")));
    if (!dumps->graph || restarts)
        open_dump(dumps, DUMP_STRAY, TEXT(UNNAMED), line);
    dumps->in_block = TRUE;
    return ark_read_block_heading(&dumps->blocks, text, dumps->graph);
}

static gboolean is_loop_note(Text text) {
    return text_starts(text, TEXT("loopHead:")) || text_starts(text, TEXT("LoopBody:")) ||
           text_starts(text, TEXT("LoopExits:")) || text_starts(text, TEXT("(\"id\"="));
}

gboolean dumps_read_line(Dumps *dumps, Text text, gint64 line) {
    IrGraph *graph = dumps->graph;
    if (text_starts(text, TEXT(GATE_OPENING)))
        return read_gate(dumps, text, line);
    if (ark_is_block_heading(text))
        return read_block_heading(dumps, text, line);
    if (!text.size)
        dumps->in_block = FALSE;
    else if (text_starts(text, TEXT("===")))
        read_banner(dumps, text, line);
    else if (text_take(&text, TEXT("aot method [")))
        read_method(dumps, text);
    else if (!graph || text_starts(text, TEXT("[Verifier]")))
        return TRUE;
    else if (!dumps->in_block && is_loop_note(text))
        ark_append_line(graph->notes, text);
    else if (ark_read_block_field(&dumps->blocks, text, graph)) {
        /* Fields that have no block follow a heading that was lost. */
        gboolean is_first_orphan = !dumps->blocks.block && !dumps->in_block;
        dumps->in_block = TRUE;
        return !is_first_orphan;
    } else
        return !dumps->in_block && (dumps->kind != DUMP_WITH_END || is_empty(graph));
    return TRUE;
}

gint64 dumps_finish(Dumps *dumps) {
    if (dumps->graph && is_empty(dumps->graph) && dumps->kind == DUMP_WITH_END)
        source_count_damage(dumps->source, ISSUE_TRUNCATED, "dumps without their closing banner",
                            "line", dumps->graph->line);
    close_dump(dumps, FALSE);
    return dumps->stored;
}
