/* ir: the size of ArkCompiler's graphs, and what each pass did to them. */
#include "stages/analyze/analysis.h"
#include "stages/analyze/ranking_chart.h"
#include "stages/store/model/ir_rows.h"

static const MetricInfo metrics[] = {
    {"ir.graphs", "", BETTER_LOWER, OVERALL_ALL, "all", "Dumps in the log", .headline = TRUE},
    {"ir.nodes", "", BETTER_LOWER, OVERALL_ALL, "all", "Gates in all dumps", .headline = TRUE},
    {"ir.edges", "", BETTER_LOWER, OVERALL_ALL, "all", "The gates' inputs in all dumps"},
    {"ir.blocks", "", BETTER_LOWER, OVERALL_ALL, "all", "Basic blocks in all dumps"},
    {"ir.final_nodes", "", BETTER_LOWER, OVERALL_NONE, "file/function",
     "Gates in the function's last dump of gates", .role = {.absence = ABSENCE_ZERO}},
    {0},
};

/* A gate is the same in two dumps when its id and op are. */
#define CHANGES                                                                                    \
    "CREATE TEMP TABLE ir_change AS WITH step AS (SELECT id AS pass,"                              \
    " lag(id) OVER (PARTITION BY function ORDER BY number) AS before"                              \
    " FROM circuit_pass WHERE gates)"                                                              \
    " SELECT pass, op, sum(added) AS added, sum(NOT added) AS removed FROM ("                      \
    "  SELECT step.pass, op, 1 AS added FROM step CROSS JOIN circuit_gate g ON g.pass = step.pass" \
    "   WHERE NOT EXISTS (SELECT 1 FROM circuit_gate WHERE (pass, id, op) = (before, g.id, g.op))" \
    "  UNION ALL SELECT step.pass, op, 0 FROM step CROSS JOIN circuit_gate g ON g.pass = before"   \
    "   WHERE NOT EXISTS (SELECT 1 FROM circuit_gate"                                              \
    "    WHERE (pass, id, op) = (step.pass, g.id, g.op))"                                          \
    " ) GROUP BY pass, op"

#define PASS_COLUMNS                                                                               \
    {"file", COLUMN_TEXT}, {"function", COLUMN_TEXT}, {"number", COLUMN_INT}, {                    \
        "pass", COLUMN_TEXT                                                                        \
    }
#define PASSES "circuit_pass p JOIN circuit_function f ON f.id = p.function"

static void add_table(Analysis *analysis, const char *suffix, const char *title,
                      const Column *columns, const char *sql) {
    Database *database = analysis->store->database;
    g_autoptr(Table) table = analysis_new_table(analysis, suffix, title, TABLE_RANKED);
    table_add_columns(table, columns);
    g_autoptr(Query) rows = database_query(database, sql);
    while (database_next(database, rows)) {
        for (int i = 0; columns[i].name; i++) {
            if (sqlite3_column_type(rows, i) == SQLITE_INTEGER)
                table_put_int(table, sqlite3_column_int64(rows, i));
            else
                table_put_text(table, query_text(rows, i));
        }
    }
}

static void add_tables(Analysis *analysis) {
    static const Column passes[] = {PASS_COLUMNS,
                                    {"gates", COLUMN_INT},
                                    {"edges", COLUMN_INT},
                                    {"blocks", COLUMN_INT},
                                    {"block_edges", COLUMN_INT},
                                    {"added", COLUMN_INT},
                                    {"removed", COLUMN_INT},
                                    {"line", COLUMN_INT},
                                    {0}};
    static const Column changes[] = {
        PASS_COLUMNS, {"op", COLUMN_TEXT}, {"added", COLUMN_INT}, {"removed", COLUMN_INT}, {0}};
    Database *database = analysis->store->database;
    database_exec(database, CHANGES);
    add_table(analysis, NULL, "Graph size by pass", passes,
              "SELECT file, f.name, number, p.name, gates, edges, blocks, block_edges,"
              " iif(gates, ifnull(added, 0), NULL), iif(gates, ifnull(removed, 0), NULL), line"
              " FROM " PASSES
              " LEFT JOIN (SELECT pass, sum(added) AS added, sum(removed) AS removed"
              " FROM temp.ir_change GROUP BY pass) ON pass = p.id ORDER BY f.id, number");
    add_table(
        analysis, "operations", "Operations added and removed", changes,
        "SELECT file, f.name, number, p.name, op, added, removed FROM " PASSES
        " JOIN temp.ir_change ON pass = p.id ORDER BY f.id, number, added + removed DESC, op");
    database_exec(database, "DROP TABLE temp.ir_change");
}

static void add_metrics(Analysis *analysis, const Source *source) {
    Database *database = analysis->store->database;
    g_autoptr(Query) sums = database_query(
        database, "SELECT count(*), sum(gates), sum(edges), sum(blocks) FROM circuit_pass");
    while (database_next(database, sums))
        for (int i = 0; i < sqlite3_column_count(sums); i++)
            analysis_add_metric(analysis, source, metrics[i].name, "all", query_double(sums, i), 1);
    g_autoptr(Query) finals = database_query(
        database,
        "SELECT iif(file = '', '', file || '/') || f.name, gates, max(number) FROM " PASSES
        " WHERE gates GROUP BY f.id ORDER BY gates DESC, f.id");
    for (guint rank = 0; database_next(database, finals); rank++)
        if (analysis_keeps(analysis, "ir.final_nodes", query_text(finals, 0), rank))
            analysis_add_metric(analysis, source, "ir.final_nodes", query_text(finals, 0),
                                query_double(finals, 1), 1);
}

/* The ids of the functions that the parameters name, as a JSON array; with none, of all. */
static char *choose_functions(Database *database, char **parameters, GError **error) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MAX(1, g_strv_length(parameters)); i++) {
        g_autoptr(GArray) ids = ir_functions_find(database, parameters[i]);
        if (!ids->len && parameters[i]) {
            g_set_error(error, SPPIPE_ERROR, ERROR_EMPTY, "the log has no function \"%s\"",
                        parameters[i]);
            return NULL;
        }
        for (guint j = 0; j < ids->len; j++)
            g_string_append_printf(list, "%s%" G_GINT64_FORMAT, list->len ? "," : "",
                                   g_array_index(ids, gint64, j));
    }
    return g_strdup_printf("[%s]", list->str);
}

static Chart *plot(Analysis *analysis, const Module *module, char **parameters, GError **error) {
    enum { MAX_PASSES = 48 };
    static const char *const names[] = {"Gates", "Edges", "Blocks"};
    Database *database = analysis->store->database;
    g_autofree char *functions = choose_functions(database, parameters, error);
    if (!functions)
        return NULL;
    /* A pass can run more than once, so its first runs are added up, then its second runs. */
    g_autoptr(Query) rows = database_query(
        database,
        "SELECT sum(gates), sum(edges), sum(blocks),"
        " iif(name LIKE 'after %', substr(name, 7), name) || iif(run > 1, ' (' || run || ')', ''),"
        " max(count(*)) OVER (), count(*) OVER () FROM (SELECT *,"
        "  row_number() OVER (PARTITION BY function, name ORDER BY number) AS run FROM circuit_pass"
        "  WHERE function IN (SELECT value FROM json_each(?)))"
        " GROUP BY name, run ORDER BY avg(number), min(id)",
        functions);
    Chart *chart = ranking_chart_new(module->name, "Graph size after each pass", "Count", NULL, 0);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        chart_new_series(chart, names[i], SERIES_LINE);
    while (chart->categories->len < MAX_PASSES && database_next(database, rows)) {
        guint pass = chart_add_category(chart, query_text(rows, 3));
        for (int i = 0; i < (int)G_N_ELEMENTS(names); i++)
            if (query_double(rows, i) > 0)
                series_add(chart->series->pdata[i], pass, query_double(rows, i));
        int passes = sqlite3_column_int(rows, 5);
        if (!pass && (passes > MAX_PASSES || sqlite3_column_int(rows, 4) > 1))
            chart_set_note(chart, "Sums over up to %d functions; %d of %d passes",
                           sqlite3_column_int(rows, 4), MIN(passes, MAX_PASSES), passes);
    }
    return chart;
}

static const Source *log_source(const Analysis *analysis) {
    return analysis_source_of_rows(analysis, "SELECT source FROM circuit_function");
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Source *source = log_source(analysis);
    if (source) {
        analysis_report_untrimmed(analysis, source, "a compiler log");
        add_metrics(analysis, source);
    }
    return TRUE;
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    if (!log_source(analysis))
        return TRUE;
    add_tables(analysis);
    return analysis_add_plot(analysis, 0, error);
}

const Module ir_module = {
    .name = "ir",
    .summary = "Gates, edges and blocks after each compiler pass, and what the pass changed",
    .needs = "an ark_aot_compiler log",
    .help = "A pass is compared with the function's dump of gates before it, by gate id and op.\n"
            "The chart adds up the functions that its parameters name, or all of them.\n"
            "`sppipe export ir` draws one graph.\n",
    .metrics = metrics,
    .measure = measure,
    .present = present,
    .plot = plot,
    .plot_parameters = PLOT_TAKES_NAMES,
};
