/* heap: what holds the native heap in a run's last dump, and what grew since its first. */
#include "charts/flame_tree.h"
#include "stages/analyze/analysis.h"
#include "stages/analyze/ranking_chart.h"
#include "stages/analyze/stacks/symbol_table.h"

#define SCOPES "library, all"
#define KIB 1024.0

static const MetricInfo metrics[] = {
    {"heap.bytes", "B", BETTER_LOWER, OVERALL_ALL, SCOPES, "Live bytes in the last dump",
     .headline = TRUE, .role = {.absence = ABSENCE_ZERO, .watch = WATCH_OVERALL}},
    {"heap.allocations", "", BETTER_LOWER, OVERALL_ALL, SCOPES, "Live allocations in the last dump",
     .role = {.absence = ABSENCE_ZERO}},
    {"heap.growth", "B", BETTER_LOWER, OVERALL_ALL, SCOPES,
     "Live bytes in the last dump, less those in the first", .headline = TRUE,
     .role = {.absence = ABSENCE_ZERO, .watch = WATCH_OVERALL, .watch_floor = 1 << 20}},
    {0},
};

typedef struct {
    Analysis *analysis;
    const Source *source;
    gint64 last;
    gint64 first; /* the same as `last` when there is only one */
    gboolean all_records;
    gboolean whole;      /* the last dump has all its records and maps */
    gboolean comparable; /* and so has another, the first */
} Heap;

typedef enum { BY_NOTHING, BY_LIBRARY, BY_BACKTRACE } Grouping;
typedef enum { LARGEST_FIRST, MOST_GROWN_FIRST } Order;
enum { LIBRARY, FRAMES, BYTES, ALLOCATIONS, GROWTH, MORE_ALLOCATIONS, GROUPS };

static Query *query_groups(const Heap *heap, Grouping grouping, Order order) {
    return database_query(
        heap->analysis->store->database,
        "SELECT iif(?3 > 0, library, 'all') AS holder, iif(?3 > 1, frames, '') AS stack,"
        " sum(bytes * (dump = ?1)) AS live, sum(allocations * (dump = ?1)),"
        " sum(bytes * ((dump = ?1) - (dump = ?2))) AS growth,"
        " sum(allocations * ((dump = ?1) - (dump = ?2))), count() OVER ()"
        " FROM heap_record WHERE dump IN (?1, ?2) GROUP BY holder, stack"
        " ORDER BY iif(?4, sum(bytes * ((dump = ?1) - (dump = ?2))), sum(bytes * (dump = ?1)))"
        " DESC, holder, stack",
        heap->last, heap->first, (int)grouping, (int)order);
}

static gboolean next_group(const Heap *heap, Query *groups) {
    return database_next(heap->analysis->store->database, groups);
}

static void add_metric(const Heap *heap, const char *name, Query *group, int column, guint rank) {
    const char *scope = query_text(group, LIBRARY);
    if (analysis_keeps(heap->analysis, name, scope, rank))
        analysis_add_metric(heap->analysis, heap->source, name, scope, query_double(group, column),
                            1);
}

static void add_totals(const Heap *heap) {
    g_autoptr(Query) all = query_groups(heap, BY_NOTHING, LARGEST_FIRST);
    if (!next_group(heap, all))
        return;
    add_metric(heap, "heap.bytes", all, BYTES, 0);
    if (heap->all_records)
        add_metric(heap, "heap.allocations", all, ALLOCATIONS, 0);
    if (heap->first != heap->last)
        add_metric(heap, "heap.growth", all, GROWTH, 0);
}

static void measure_libraries(const Heap *heap, Order order) {
    g_autoptr(Query) groups = query_groups(heap, BY_LIBRARY, order);
    for (guint rank = 0; next_group(heap, groups); rank++) {
        if (order == MOST_GROWN_FIRST) {
            add_metric(heap, "heap.growth", groups, GROWTH, rank);
        } else {
            add_metric(heap, "heap.bytes", groups, BYTES, rank);
            add_metric(heap, "heap.allocations", groups, ALLOCATIONS, rank);
        }
    }
}

static Table *new_table(const Heap *heap, const char *suffix, const char *title, Order order,
                        Grouping grouping) {
    Table *table = analysis_new_table(heap->analysis, suffix, title, TABLE_RANKED);
    table_add_column(table, "library", COLUMN_TEXT, "");
    if (order == MOST_GROWN_FIRST) {
        table_add_column(table, "growth", COLUMN_INT, "B");
        table_add_column(table, "more_allocations", COLUMN_INT, "");
    }
    table_add_column(table, "bytes", COLUMN_INT, "B");
    table_add_column(table, "allocations", COLUMN_INT, "");
    if (grouping == BY_BACKTRACE)
        table_add_column(table, "backtrace", COLUMN_TEXT, "");
    return table;
}

static void put_group(Table *table, Query *group, Order order, Grouping grouping) {
    table_put_text(table, query_text(group, LIBRARY));
    if (order == MOST_GROWN_FIRST) {
        table_put_int(table, sqlite3_column_int64(group, GROWTH));
        table_put_int(table, sqlite3_column_int64(group, MORE_ALLOCATIONS));
    }
    table_put_int(table, sqlite3_column_int64(group, BYTES));
    table_put_int(table, sqlite3_column_int64(group, ALLOCATIONS));
    if (grouping == BY_BACKTRACE) {
        g_autoptr(GString) frames = g_string_new(query_text(group, FRAMES));
        g_string_replace(frames, "\n", " < ", 0);
        table_put_text(table, frames->str);
    }
}

static void add_libraries(const Heap *heap, Order order) {
    gboolean growth = order == MOST_GROWN_FIRST;
    const char *title = growth ? "Heap growth by library" : "Native heap by library";
    g_autoptr(Table) table = new_table(heap, growth ? "growth" : NULL, title, order, BY_LIBRARY);
    g_autoptr(Query) groups = query_groups(heap, BY_LIBRARY, order);
    Chart *chart = NULL;
    while (next_group(heap, groups)) {
        if (!chart) {
            chart = ranking_chart_new(growth ? "heap_growth" : "heap", title,
                                      growth ? "Since the first dump" : "Live", "KiB",
                                      sqlite3_column_int(groups, GROUPS));
            chart_new_series(chart, growth ? "Growth" : "Live", SERIES_LINE);
        }
        put_group(table, groups, order, BY_LIBRARY);
        ranking_chart_add(chart, query_text(groups, LIBRARY),
                          (double[]){query_double(groups, growth ? GROWTH : BYTES) / KIB});
    }
    analysis_add_chart(heap->analysis, chart);
}

static void add_to_flame(const Heap *heap, FlameTree *tree, Query *group) {
    g_auto(GStrv) frames = g_strsplit(query_text(group, FRAMES), "\n", -1);
    FlameNode node = FLAME_ROOT;
    for (guint i = g_strv_length(frames); i-- > 0;)
        node = flame_tree_call(tree, node, frames[i], NULL);
    double bytes = query_double(group, BYTES);
    flame_tree_add(tree, node, bytes / KIB);
    if (heap->comparable)
        flame_tree_add_before(tree, node, (bytes - query_double(group, GROWTH)) / KIB);
}

static void add_backtraces(const Heap *heap) {
    g_autoptr(Table) table =
        new_table(heap, "backtraces", "Native heap by backtrace", LARGEST_FIRST, BY_BACKTRACE);
    g_autoptr(FlameTree) tree = flame_tree_new();
    g_autoptr(Query) groups = query_groups(heap, BY_BACKTRACE, LARGEST_FIRST);
    while (next_group(heap, groups)) {
        if (query_double(groups, BYTES) > 0)
            put_group(table, groups, LARGEST_FIRST, BY_BACKTRACE);
        add_to_flame(heap, tree, groups);
    }
    Chart *chart = flame_tree_chart(tree, "heap_flame", "Native heap by backtrace");
    chart_label_axis(&chart->x, "Live", "KiB");
    if (heap->comparable)
        chart_set_note(chart, "The last dump, coloured by the change since the first");
    analysis_add_chart(heap->analysis, chart);
}

static void add_grown_backtraces(const Heap *heap) {
    g_autoptr(Table) table = new_table(heap, "growth_backtraces", "Heap growth by backtrace",
                                       MOST_GROWN_FIRST, BY_BACKTRACE);
    g_autoptr(Query) groups = query_groups(heap, BY_BACKTRACE, MOST_GROWN_FIRST);
    while (next_group(heap, groups))
        if (sqlite3_column_int64(groups, GROWTH))
            put_group(table, groups, MOST_GROWN_FIRST, BY_BACKTRACE);
}

static void add_symbol_tables(const Heap *heap) {
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(UnnamedShare));
    g_autoptr(Query) rows =
        database_query(heap->analysis->store->database,
                       "SELECT path, 100.0 * held / live, 100.0 * bytes / live FROM heap_unnamed,"
                       " (SELECT sum(bytes) AS live FROM heap_record WHERE dump = ?1)"
                       " WHERE dump = ?1 AND bytes > 0",
                       heap->last);
    while (next_group(heap, rows)) {
        UnnamedShare share = {query_keep(rows, 0, texts), NULL, query_double(rows, 1),
                              query_double(rows, 2)};
        g_array_append_val(shares, share);
    }
    symbol_tables_add(heap->analysis, heap->source, shares);
}

/* FALSE when the run has no dump. */
static gboolean find_heap(Analysis *analysis, Heap *heap) {
    Database *database = analysis->store->database;
    g_autoptr(Query) dumps = database_query(
        database,
        "SELECT b.source, b.id, a.id, b.all_records, b.all_records AND b.all_maps,"
        " a.id < b.id AND a.all_records AND a.all_maps AND b.all_records AND b.all_maps"
        " FROM heap_dump a, heap_dump b"
        " WHERE a.id = (SELECT min(id) FROM heap_dump) AND b.id = (SELECT max(id) FROM heap_dump)");
    if (!database_next(database, dumps))
        return FALSE;
    *heap = (Heap){.analysis = analysis,
                   .source = analysis_source_by_id(analysis, sqlite3_column_int(dumps, 0)),
                   .last = sqlite3_column_int64(dumps, 1),
                   .first = sqlite3_column_int64(dumps, 2),
                   .all_records = sqlite3_column_int(dumps, 3),
                   .whole = sqlite3_column_int(dumps, 4),
                   .comparable = sqlite3_column_int(dumps, 5)};
    return TRUE;
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    Heap heap;
    if (!find_heap(analysis, &heap))
        return TRUE;
    analysis_report_untrimmed(analysis, heap.source, "a heap dump");
    add_totals(&heap);
    if (heap.whole)
        measure_libraries(&heap, LARGEST_FIRST);
    if (heap.comparable)
        measure_libraries(&heap, MOST_GROWN_FIRST);
    return TRUE;
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    Heap heap;
    if (!find_heap(analysis, &heap))
        return TRUE;
    add_libraries(&heap, LARGEST_FIRST);
    add_backtraces(&heap);
    if (heap.comparable) {
        add_libraries(&heap, MOST_GROWN_FIRST);
        add_grown_backtraces(&heap);
    }
    add_symbol_tables(&heap);
    return TRUE;
}

const Module heap_module = {
    .name = "heap",
    .summary = "Live native memory by library and backtrace, and what grew between two dumps",
    .needs = "a native heap dump from `am dumpheap -n`",
    .metrics = metrics,
    .measure = measure,
    .present = present,
};
