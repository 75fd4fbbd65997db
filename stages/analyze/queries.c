/* queries: the user's own SQL, as tables, charts and metrics. */
#include <math.h>

#include "charts/thinning.h"
#include "stages/analyze/analysis.h"
#include "stages/store/db/user_query.h"
#include "stages/store/model/saving.h"

enum { MAX_CELLS = 1000000, MAX_SECONDS = 600, MAX_BARS = 40, MAX_SCOPES = 1000 };

static const MetricInfo metrics[] = {
    {"query.*", "", BETTER_LOWER, OVERALL_EMPTY, "its first column, if it has two",
     "The value from a query that has `metric: true`"},
    {0},
};

typedef struct {
    const UserQuery *query;
    Query *statement;
    guint columns;
    GPtrArray *cells; /* sqlite3_value *, row after row */
} Rows;

static guint row_count(const Rows *rows) {
    return rows->cells->len / rows->columns;
}

static sqlite3_value *cell_at(const Rows *rows, guint row, guint column) {
    return rows->cells->pdata[row * rows->columns + column];
}

static double number_at(const Rows *rows, guint row, guint column) {
    sqlite3_value *cell = cell_at(rows, row, column);
    int type = sqlite3_value_type(cell);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT ? sqlite3_value_double(cell) : NAN;
}

static char *text_at(const Rows *rows, guint row, guint column) {
    const char *text = (const char *)sqlite3_value_text(cell_at(rows, row, column));
    return g_utf8_make_valid(text ? text : "", -1);
}

static ColumnType type_of(const Rows *rows, guint column) {
    ColumnType found = COLUMN_INT;
    for (guint row = 0; row < row_count(rows); row++) {
        int type = sqlite3_value_type(cell_at(rows, row, column));
        if (type == SQLITE_TEXT || type == SQLITE_BLOB)
            return COLUMN_TEXT;
        found = type == SQLITE_FLOAT ? COLUMN_REAL : found;
    }
    return found;
}

static int is_overdue(void *deadline_us) {
    return g_get_monotonic_time() > *(const gint64 *)deadline_us;
}

static gboolean collect(Rows *rows, GError **error) {
    enum { STEPS_BETWEEN_CHECKS = 100000 };
    sqlite3 *handle = sqlite3_db_handle(rows->statement);
    gint64 deadline_us = g_get_monotonic_time() + (gint64)MAX_SECONDS * G_USEC_PER_SEC;
    sqlite3_progress_handler(handle, STEPS_BETWEEN_CHECKS, is_overdue, &deadline_us);
    g_autoptr(GError) failure = NULL;
    while (rows->cells->len <= MAX_CELLS && user_query_next(rows->statement, &failure))
        for (guint i = 0; i < rows->columns; i++)
            g_ptr_array_add(rows->cells,
                            sqlite3_value_dup(sqlite3_column_value(rows->statement, (int)i)));
    sqlite3_progress_handler(handle, 0, NULL, NULL);
    sqlite3_reset(rows->statement);
    if (failure && is_overdue(&deadline_us))
        return FAIL(error, ERROR_UNSUPPORTED, "it ran past the limit of %d s", MAX_SECONDS);
    if (failure)
        return FAIL(error, ERROR_USAGE, "%s", failure->message);
    return rows->cells->len <= MAX_CELLS ||
           FAIL(error, ERROR_UNSUPPORTED, "it gives over %d cells; use `sppipe query` for that",
                MAX_CELLS);
}

static void add_table(Analysis *analysis, const Rows *rows, const char *name) {
    g_autoptr(Table) table =
        table_new(analysis->store->database, name, name, rows->query->name, TABLE_RANKED);
    g_autofree ColumnType *types = g_new(ColumnType, rows->columns);
    for (guint i = 0; i < rows->columns; i++)
        table_add_column(table, sqlite3_column_name(rows->statement, (int)i),
                         types[i] = type_of(rows, i), NULL);
    for (guint i = 0; i < rows->cells->len; i++) {
        guint row = i / rows->columns;
        guint column = i % rows->columns;
        g_autofree char *text = NULL;
        if (sqlite3_value_type(cell_at(rows, row, column)) == SQLITE_NULL)
            table_put_text(table, NULL);
        else if (types[column] == COLUMN_INT)
            table_put_int(table, sqlite3_value_int64(cell_at(rows, row, column)));
        else if (types[column] == COLUMN_REAL)
            table_put_real(table, number_at(rows, row, column));
        else
            table_put_text(table, text = text_at(rows, row, column));
    }
    table_create(table);
}

static gboolean add_line(const Chart *chart, Series *series, const Rows *rows, guint column,
                         GError **error) {
    Thinning thinning;
    thinning_start_stored(&thinning, chart, series,
                          number_at(rows, row_count(rows) - 1, 0) - number_at(rows, 0, 0));
    for (guint row = 0; row < row_count(rows); row++) {
        double x = number_at(rows, row, 0);
        if (!isfinite(x) || (row && x < number_at(rows, row - 1, 0)))
            return FAIL(error, ERROR_USAGE, "a line needs rising numbers in the first column");
        thinning_add(&thinning, x, number_at(rows, row, column));
    }
    thinning_finish(&thinning);
    return TRUE;
}

/* The first column is x, or the bars' names; each other column of numbers is a series. */
static gboolean add_chart(Analysis *analysis, const Rows *rows, const char *name, GError **error) {
    const UserQuery *query = rows->query;
    gboolean bars = query->chart == QUERY_BARS;
    g_autoptr(Chart) chart = chart_new(bars ? CHART_BARS : CHART_XY, name, query->name);
    chart->module = g_strdup(name);
    chart->horizontal = bars;
    chart_label_axis(&chart->x, sqlite3_column_name(rows->statement, 0), NULL);
    for (guint row = 0; bars && row < MIN(row_count(rows), MAX_BARS); row++) {
        g_autofree char *label = text_at(rows, row, 0);
        chart_add_category(chart, label);
    }
    if (bars && row_count(rows) > MAX_BARS)
        chart_set_note(chart, "The first %d of %u", MAX_BARS, row_count(rows));
    for (guint column = 1; column < rows->columns; column++) {
        if (type_of(rows, column) == COLUMN_TEXT)
            continue;
        Series *series = chart_new_series(chart, sqlite3_column_name(rows->statement, (int)column),
                                          query->chart == QUERY_STEP ? SERIES_STEP : SERIES_LINE);
        chart_label_axis(&chart->y[0], chart->series->len > 1 ? "Value" : series->name,
                         *query->unit ? query->unit : NULL);
        for (guint row = 0; row < chart->categories->len; row++)
            series_add(series, row, number_at(rows, row, column));
        if (!bars && !add_line(chart, series, rows, column, error))
            return FALSE;
    }
    if (!chart->series->len)
        return FAIL(error, ERROR_USAGE, "a chart needs a column of numbers after the first");
    analysis_add_chart(analysis, g_steal_pointer(&chart));
    return TRUE;
}

static gboolean add_metrics(Analysis *analysis, const Rows *rows, GError **error) {
    const UserQuery *query = rows->query;
    guint last = rows->columns - 1;
    if (rows->columns > 2 || type_of(rows, last) == COLUMN_TEXT ||
        row_count(rows) > (last ? MAX_SCOPES : 1))
        return FAIL(error, ERROR_USAGE,
                    "a metric needs one number, or up to %d rows of a scope and a number",
                    MAX_SCOPES);
    g_autofree char *name = g_strconcat("query.", query->name, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, query->sql, -1);
    g_autofree char *basis = g_strdup_printf("sql=%.12s", digest);
    MetricInfo info = metrics[0];
    info.unit = query->unit;
    info.better = query->better;
    g_autoptr(GHashTable) scopes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint row = 0; row < row_count(rows); row++)
        if (last && !g_hash_table_add(scopes, text_at(rows, row, 0)))
            return FAIL(error, ERROR_USAGE, "two rows of a metric have one scope");
    for (guint row = 0; row < row_count(rows); row++) {
        g_autofree char *scope = last ? text_at(rows, row, 0) : g_strdup("");
        analysis_add_metric(analysis, NULL, name, scope, number_at(rows, row, last), 1, basis,
                            &info);
    }
    return TRUE;
}

static gboolean run_query(Analysis *analysis, const UserQuery *query, GError **error) {
    g_autoptr(Query) statement = user_query_prepare(analysis->store->database, query->sql, error);
    if (!statement)
        return FALSE;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)sqlite3_value_free);
    Rows rows = {query, statement, MAX(sqlite3_column_count(statement), 1), cells};
    if (!collect(&rows, error))
        return FALSE;
    g_autofree char *name = g_strconcat("query_", query->name, NULL);
    add_table(analysis, &rows, name);
    return !cells->len ||
           ((query->chart == QUERY_NO_CHART || add_chart(analysis, &rows, name, error)) &&
            (!query->gives_metric || add_metrics(analysis, &rows, error)));
}

/* A query runs once, so it gives its table and chart here too. */
static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    const GArray *queries = analysis->options->queries;
    /* count(*) over a run with no data is 0, which would pass any budget. */
    if (!queries || (!analysis->options->modules && !phase_has_data(analysis->phase)))
        return TRUE;
    if (!store_finish_saving(analysis->store, error))
        return FALSE;
    analysis->module_had_data = TRUE;
    for (guint i = 0; i < queries->len; i++) {
        const UserQuery *query = &g_array_index(queries, UserQuery, i);
        g_autoptr(GError) problem = NULL;
        if (run_query(analysis, query, &problem))
            continue;
        g_autofree char *message =
            g_strdup_printf("%s: in the query %s: %s", query->place, query->name, problem->message);
        if (problem->code == ERROR_EMPTY)
            store_add_issue(analysis->store, ISSUE_EMPTY, "", "%s; its module had no data",
                            message);
        else
            store_add_fatal_issue(analysis->store, ISSUE_UNSUPPORTED, "", message);
    }
    return TRUE;
}

const Module queries_module = {
    .name = "queries",
    .summary = "Your own SQL, from the config",
    .needs = "`queries` in the config",
    .metrics = metrics,
    .reads_results = TRUE,
    .measure = measure,
};
