#include "stages/store/model/ir_rows.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(circuit_function, "id INTEGER PRIMARY KEY, source INT, file TEXT, name TEXT");
DECLARE_TABLE(circuit_pass,
              "id INTEGER PRIMARY KEY, function INT, number INT, name TEXT, line INT, notes TEXT,"
              " gates INT, edges INT, blocks INT, block_edges INT");
DECLARE_TABLE(circuit_gate,
              "pass INT, id INT, position INT, block INT, op TEXT, bytecode TEXT, typedop TEXT,"
              " comment TEXT, machine_type TEXT, bitfield TEXT, type TEXT, stamp INT, mark INT,"
              " PRIMARY KEY (pass, id)",
              .without_rowid = TRUE);
DECLARE_TABLE(circuit_edge,
              "pass INT, position INT, gate INT, kind TEXT, slot INT, input INT,"
              " PRIMARY KEY (pass, position)",
              .without_rowid = TRUE);
DECLARE_TABLE(circuit_block,
              "pass INT, position INT, id INT, op TEXT, idom INT, depth INT, loop_header INT,"
              " dead INT, pc TEXT, catches TEXT, code TEXT, PRIMARY KEY (pass, position)",
              .without_rowid = TRUE);
DECLARE_TABLE(circuit_block_list,
              "pass INT, position INT, block INT, list TEXT, value INT,"
              " PRIMARY KEY (pass, position)",
              .without_rowid = TRUE);

gint64 source_add_ir_function(Source *source, const char *file, const char *name) {
    return table_insert(source->store->database, &circuit_function_table, NULL, source->id, file,
                        name);
}

static void save_gates(Database *database, gint64 pass, const IrGraph *graph) {
    for (guint i = 0; i < graph->gates->len; i++) {
        const IrGate *gate = ir_gate(graph, i);
        table_insert(database, &circuit_gate_table, pass, gate->id, i,
                     sql_int_unless(gate->block, -1), gate->op, gate->bytecode, gate->typedop,
                     gate->comment, gate->machine_type, gate->bitfield, gate->type,
                     sql_int_unless(gate->stamp, -1), sql_int_unless(gate->mark, -1));
        for (guint j = 0; j < gate->edge_count; j++) {
            const IrEdge *edge = ir_gate_edge(graph, gate, j);
            table_insert(database, &circuit_edge_table, pass, gate->first_edge + j, gate->id,
                         ir_edge_kind_names[edge->kind], edge->slot, edge->input);
        }
    }
}

static void save_blocks(Database *database, gint64 pass, const IrGraph *graph) {
    int position = 0;
    for (guint i = 0; i < graph->blocks->len; i++) {
        const IrBlock *block = ir_block(graph, i);
        table_insert(database, &circuit_block_table, pass, i, block->id, block->op,
                     sql_int_unless(block->idom, -1), sql_int_unless(block->depth, -1),
                     sql_int_unless(block->loop_header, -1), block->dead, block->pc,
                     sql_string_unless_empty(block->catches->str),
                     sql_string_unless_empty(block->code->str));
        for (IrList list = 0; list < IR_LISTS; list++)
            for (guint j = 0; j < block->lists[list]->len; j++)
                table_insert(database, &circuit_block_list_table, pass, position++, block->id,
                             ir_list_names[list], g_array_index(block->lists[list], int, j));
    }
}

void source_add_ir_graph(Source *source, gint64 function_id, const IrGraph *graph) {
    Database *database = source->store->database;
    guint block_edges = 0;
    for (guint i = 0; i < graph->blocks->len; i++)
        block_edges += ir_block(graph, i)->lists[IR_SUCCS]->len;
    gint64 pass =
        table_insert(database, &circuit_pass_table, NULL, function_id, graph->number, graph->pass,
                     graph->line, sql_string_unless_empty(graph->notes->str), graph->gates->len,
                     graph->edges->len, graph->blocks->len, block_edges);
    save_gates(database, pass, graph);
    save_blocks(database, pass, graph);
}

static const char *kept_text(IrGraph *graph, Query *row, int column) {
    return query_text(row, column) ? query_keep(row, column, graph->texts) : NULL;
}

static int int_or_none(Query *row, int column) {
    return sqlite3_column_type(row, column) == SQLITE_NULL ? IR_NONE
                                                           : sqlite3_column_int(row, column);
}

static void load_gates(Database *database, gint64 pass, IrGraph *graph) {
    g_autoptr(Query) gates = database_query(database,
                                            "SELECT id, block, op, bytecode, typedop, comment, "
                                            "machine_type, bitfield, type, stamp, mark"
                                            " FROM circuit_gate WHERE pass = ? ORDER BY position",
                                            pass);
    g_autoptr(Query) edges = database_query(
        database,
        "SELECT gate, input, kind, slot FROM circuit_edge WHERE pass = ? ORDER BY position", pass);
    gboolean has_edge = database_next(database, edges);
    while (database_next(database, gates)) {
        IrGate gate = {
            .id = sqlite3_column_int(gates, 0),
            .block = int_or_none(gates, 1),
            .op = query_keep(gates, 2, graph->texts),
            .bytecode = kept_text(graph, gates, 3),
            .typedop = kept_text(graph, gates, 4),
            .comment = kept_text(graph, gates, 5),
            .machine_type = kept_text(graph, gates, 6),
            .bitfield = kept_text(graph, gates, 7),
            .type = kept_text(graph, gates, 8),
            .stamp = int_or_none(gates, 9),
            .mark = int_or_none(gates, 10),
            .first_edge = graph->edges->len,
        };
        for (; has_edge && sqlite3_column_int(edges, 0) == gate.id; gate.edge_count++) {
            IrEdge edge = {sqlite3_column_int(edges, 1),
                           query_choice(edges, 2, ir_edge_kind_names, IR_EDGE_KINDS),
                           sqlite3_column_int(edges, 3)};
            g_array_append_val(graph->edges, edge);
            has_edge = database_next(database, edges);
        }
        g_array_append_val(graph->gates, gate);
    }
}

static void load_blocks(Database *database, gint64 pass, IrGraph *graph) {
    g_autoptr(Query) blocks = database_query(
        database,
        "SELECT id, op, idom, depth, loop_header, dead, pc, ifnull(catches, ''), ifnull(code, '')"
        " FROM circuit_block WHERE pass = ? ORDER BY position",
        pass);
    g_autoptr(Query) items = database_query(
        database,
        "SELECT block, list, value FROM circuit_block_list WHERE pass = ? ORDER BY position", pass);
    gboolean has_item = database_next(database, items);
    while (database_next(database, blocks)) {
        IrBlock *block = ir_graph_add_block(graph, sqlite3_column_int(blocks, 0));
        block->op = kept_text(graph, blocks, 1);
        block->idom = int_or_none(blocks, 2);
        block->depth = int_or_none(blocks, 3);
        block->loop_header = int_or_none(blocks, 4);
        block->dead = sqlite3_column_int(blocks, 5);
        block->pc = kept_text(graph, blocks, 6);
        g_string_assign(block->catches, query_text(blocks, 7));
        g_string_assign(block->code, query_text(blocks, 8));
        while (has_item && sqlite3_column_int(items, 0) == block->id) {
            int value = sqlite3_column_int(items, 2);
            g_array_append_val(block->lists[query_choice(items, 1, ir_list_names, IR_LISTS)],
                               value);
            has_item = database_next(database, items);
        }
    }
}

IrGraph *ir_graph_load(Database *database, gint64 pass_id) {
    IrGraph *graph = ir_graph_new();
    g_autoptr(Query) row = database_query(
        database,
        "SELECT file, f.name, p.name, number, line, ifnull(notes, '') FROM circuit_pass p"
        " JOIN circuit_function f ON f.id = p.function WHERE p.id = ?",
        pass_id);
    if (!database_next(database, row))
        return graph;
    graph->file = query_keep(row, 0, graph->texts);
    graph->function = query_keep(row, 1, graph->texts);
    graph->pass = query_keep(row, 2, graph->texts);
    graph->number = sqlite3_column_int(row, 3);
    graph->line = sqlite3_column_int64(row, 4);
    g_string_assign(graph->notes, query_text(row, 5));
    load_gates(database, pass_id, graph);
    load_blocks(database, pass_id, graph);
    return graph;
}

GArray *ir_functions_find(Database *database, const char *name) {
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(Query) rows = database_query(
        database,
        "SELECT id, ?1 IN (name, file || '/' || name, name || '@' || file) AS exact"
        " FROM circuit_function WHERE ?1 ISNULL OR exact OR instr(name, ?1 || '@') = 1"
        " ORDER BY exact DESC, id",
        name);
    gboolean any_exact = FALSE;
    while (database_next(database, rows) && (sqlite3_column_int(rows, 1) || !any_exact)) {
        gint64 id = sqlite3_column_int64(rows, 0);
        any_exact |= sqlite3_column_int(rows, 1);
        g_array_append_val(ids, id);
    }
    return ids;
}
