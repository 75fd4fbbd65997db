#include "stages/analyze/stacks/symbol_table.h"

#include "base/order.h"

static int largest_first(gconstpointer a, gconstpointer b) {
    const UnnamedShare *first = a;
    const UnnamedShare *second = b;
    int order = ORDER(second->self, first->self);
    order = order ? order : ORDER(second->total, first->total);
    return order ? order : strcmp(first->path, second->path);
}

/* perf.data pads an id of 8 or 16 bytes to 20, and users search for the real one. */
static void put_build_id(Table *table, const char *build_id) {
    size_t size = build_id ? strlen(build_id) : 0;
    for (size_t usual = 16; size == 40 && usual <= 32; usual *= 2)
        if (strspn(build_id + usual, "0") == size - usual)
            size = usual;
    g_autofree char *unpadded = g_strndup(build_id, size);
    table_put_text(table, unpadded);
}

static void add_missing(Analysis *analysis, const Source *source, const GArray *shares) {
    static const Column columns[] = {{"library", COLUMN_TEXT, ""}, {"self", COLUMN_REAL, "%"},
                                     {"total", COLUMN_REAL, "%"},  {"build_id", COLUMN_TEXT, ""},
                                     {"why", COLUMN_TEXT, ""},     {0}};
    Database *database = analysis->store->database;
    g_autoptr(Table) table =
        analysis_new_table(analysis, "no_symbols", "Libraries that lack symbols", TABLE_RANKED);
    table_add_columns(table, columns);
    for (guint i = 0; i < shares->len; i++) {
        const UnnamedShare *share = &g_array_index(shares, UnnamedShare, i);
        g_autoptr(Query) search = database_query(
            database,
            "SELECT iif(outcome LIKE 'found %', 'its copy names nothing at these addresses',"
            " outcome) FROM symbol_search WHERE source = ?1 AND path = ?2 AND build_id IS ?3"
            " ORDER BY file IS NOT NULL",
            source->id, share->path, share->build_id);
        table_put_text(table, share->path);
        table_put_real(table, share->self);
        table_put_real(table, share->total);
        put_build_id(table, share->build_id);
        table_put_text(table, database_next(database, search)
                                  ? query_text(search, 0)
                                  : "only the recorder can name kernel, JIT and Java code");
    }
}

static void add_used(Analysis *analysis, const Source *source) {
    static const Column columns[] = {
        {"library", COLUMN_TEXT, ""}, {"file", COLUMN_TEXT, ""}, {"how", COLUMN_TEXT, ""}, {0}};
    Database *database = analysis->store->database;
    g_autoptr(Table) table = analysis_new_table(analysis, "symbols", "Symbols used", TABLE_RANKED);
    table_add_columns(table, columns);
    g_autoptr(Query) rows =
        database_query(database,
                       "SELECT DISTINCT path, file, outcome FROM symbol_search WHERE source = ?1"
                       " AND outcome LIKE 'found %' ORDER BY path",
                       source->id);
    while (database_next(database, rows))
        for (int column = 0; columns[column].name; column++)
            table_put_text(table, query_text(rows, column));
}

void symbol_tables_add(Analysis *analysis, const Source *source, GArray *shares) {
    g_array_sort(shares, largest_first);
    add_missing(analysis, source, shares);
    add_used(analysis, source);
}
