#include "stages/report/html/ir_block.h"

#include "stages/store/model/ir_json.h"
#include "stages/store/model/ir_rows.h"

/* In gates, blocks and edges, which take about 100 bytes each. */
enum { MAX_GRAPH_PARTS = 20000, MAX_PAGE_PARTS = 100000 };

gboolean run_has_ir(Database *database) {
    return database_int(database, "SELECT EXISTS (SELECT 1 FROM circuit_pass)") != 0;
}

/* Returns how many graphs were left out. */
static guint put_graphs(JsonWriter *json, Database *database) {
    g_autoptr(Query) passes =
        database_query(database, "SELECT id, 1 + gates + edges + blocks + block_edges"
                                 " FROM circuit_pass ORDER BY function, number");
    gint64 page_parts = 0;
    guint left_out = 0;
    while (database_next(database, passes)) {
        gint64 parts = sqlite3_column_int64(passes, 1);
        page_parts += parts > MAX_GRAPH_PARTS ? 0 : parts;
        if (parts > MAX_GRAPH_PARTS || page_parts > MAX_PAGE_PARTS) {
            left_out++;
            continue;
        }
        g_autoptr(IrGraph) graph = ir_graph_load(database, sqlite3_column_int64(passes, 0));
        ir_graph_write_json(graph, json);
    }
    return left_out;
}

void page_add_ir_section(Page *page, Database *database) {
    page_open_section(page, "IR graphs");
    JsonWriter *json = page_open_block(page, "ir");
    json_open_array(json_key(json, "graphs"));
    guint left_out = put_graphs(json, database);
    json_close_array(json);
    json_close_object(json);
    if (left_out) {
        g_autofree char *note = g_strdup_printf(
            "Graphs left out: %u. The viewer takes %d gates, blocks and edges in a graph, and %d "
            "in all. `sppipe export ir` writes any graph.",
            left_out, MAX_GRAPH_PARTS, MAX_PAGE_PARTS);
        page_add_note(page, "degraded", note);
    }
    page_close_section(page);
}
