/* report.xlsx: the overview, each module's tables and charts, and the metrics. */
#include "stages/report/report.h"
#include "stages/report/run/run_outline.h"
#include "stages/report/run/run_overview.h"
#include "stages/report/xlsx/table_sheet.h"
#include "stages/store/results/metric_title.h"

enum { MAX_METRIC_ROWS = 20000 };

typedef struct {
    Book *book;
    Sheet *overview;
    Database *database;
    const GArray *tables;    /* TableInfo */
    const GPtrArray *charts; /* Chart * */
} Contents;

static Sheet *add_table(Contents *contents, const TableInfo *table, const char *sheet_name) {
    Sheet *sheet = book_add_sheet(contents->book, sheet_name);
    g_autofree char *reduction = table_sheet_fill(sheet, contents->database, table);
    g_autofree char *description = g_strjoin(". ", table->title, reduction, NULL);
    overview_list(contents->overview, sheet, NULL, table->rows, description);
    return sheet;
}

static void name_table(Contents *contents, const TableInfo *table) {
    g_autofree char *description =
        g_strdup_printf("%s. Only in capture.db, as table %s.", table->title, table->name);
    overview_list(contents->overview, NULL, table->name, table->rows, description);
}

static gboolean draws_any(const Contents *contents, const char *module) {
    for (guint i = 0; i < contents->charts->len; i++) {
        const Chart *chart = contents->charts->pdata[i];
        if (g_strcmp0(chart->module, module) == 0 && sheet_can_draw(chart))
            return TRUE;
    }
    return FALSE;
}

static Sheet *add_chart_sheet(Contents *contents, const char *module, gboolean has_table) {
    g_autofree char *name =
        module ? g_strconcat(module, has_table ? "_charts" : "", NULL) : g_strdup("charts");
    g_autoptr(GString) titles = g_string_new("Charts");
    const char *separator = ": ";
    for (guint i = 0; i < contents->charts->len; i++) {
        const Chart *chart = contents->charts->pdata[i];
        if (g_strcmp0(chart->module, module) == 0 && sheet_can_draw(chart) &&
            chart->kind != CHART_TIMELINE) {
            g_string_append_printf(titles, "%s%s", separator, chart->title);
            separator = "; ";
        }
    }
    Sheet *sheet = book_add_sheet(contents->book, name);
    overview_list(contents->overview, sheet, NULL, -1,
                  module ? titles->str : "The charts that the config asks for");
    return sheet;
}

/* They go to `sheet`, that of the module's first table, unless it is NULL or they would be out of
 * sight there. The user's own charts have no module. */
static void add_charts(Contents *contents, const char *module, Sheet *sheet) {
    if (draws_any(contents, module) && !(sheet && sheet_shows_charts(sheet)))
        sheet = add_chart_sheet(contents, module, sheet != NULL);
    for (guint i = 0; i < contents->charts->len; i++) {
        const Chart *chart = contents->charts->pdata[i];
        if (g_strcmp0(chart->module, module) != 0 || (sheet && sheet_add_chart(sheet, chart)))
            continue;
        g_autofree char *description =
            g_strdup_printf("%s. Only in report.html and as a PNG.", chart->title);
        overview_list(contents->overview, NULL, chart->name, -1, description);
    }
}

static void add_module(Contents *contents, const char *module) {
    gboolean has_sheet = FALSE;
    for (guint i = 0; i < contents->tables->len; i++) {
        const TableInfo *table = &g_array_index(contents->tables, TableInfo, i);
        if (!g_str_equal(table->module, module))
            continue;
        if (table->kind == TABLE_DETAIL)
            name_table(contents, table);
        else if (has_sheet)
            add_table(contents, table, table->name);
        else
            add_charts(contents, module, add_table(contents, table, module));
        has_sheet |= table->kind != TABLE_DETAIL;
    }
    if (!has_sheet)
        add_charts(contents, module, NULL);
}

/* Modules come in the order in which they matter, and each names its main chart after itself. */
static const Chart *leading_chart(const GPtrArray *charts) {
    const Chart *any = NULL;
    for (guint i = 0; i < charts->len; i++) {
        const Chart *chart = charts->pdata[i];
        if (!sheet_can_draw(chart))
            continue;
        if (g_strcmp0(chart->name, chart->module) == 0)
            return chart;
        any = any ? any : chart;
    }
    return any;
}

static void add_metrics(Contents *contents, const GArray *metrics) {
    Sheet *sheet = book_add_sheet(contents->book, "metrics");
    sheet_add_columns(sheet, (const char *const[]){"name", "scope", "value", "unit", "better",
                                                   "coverage (%)", "note", "title", NULL});
    for (guint i = 0; i < MIN(metrics->len, MAX_METRIC_ROWS); i++) {
        const Metric *metric = &g_array_index(metrics, Metric, i);
        sheet_put_text(sheet, metric->name);
        sheet_put_text(sheet, metric->scope);
        sheet_put_real(sheet, metric->value, metric->unit);
        sheet_put_text(sheet, metric->unit);
        sheet_put_text(sheet, better_name(metric->better));
        sheet_put_real(sheet, metric->coverage * 100, "%");
        g_autofree char *remark = metric_remark(metric, 0);
        sheet_put_text(sheet, *remark ? remark : NULL);
        g_autofree char *title = metric_title(metric->name, "");
        sheet_put_text(sheet, title);
    }
    if (metrics->len > MAX_METRIC_ROWS)
        sheet_add_note(sheet,
                       "Reduced to the first %d rows. Table metric in capture.db has all %u.",
                       MAX_METRIC_ROWS, metrics->len);
    overview_list(contents->overview, sheet, NULL, metrics->len, "The run's metrics");
}

gboolean report_run_workbook(Database *database, const RunResult *run, const GPtrArray *charts,
                             const char *path, GError **error) {
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GArray) tables = tables_load(database, texts);
    g_autoptr(Book) book = book_new(path, run->name, error);
    if (!book)
        return FALSE;
    Contents contents = {book, book_add_sheet(book, "Overview"), database, tables, charts};
    overview_fill(contents.overview, run, leading_chart(charts));
    g_autoptr(GPtrArray) modules = outline_modules(tables, charts);
    for (guint i = 0; i < modules->len; i++)
        add_module(&contents, modules->pdata[i]);
    add_charts(&contents, NULL, NULL);
    add_metrics(&contents, run->metrics);
    return database_check(database, error) && book_commit(book, error);
}
