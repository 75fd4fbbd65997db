/* report.xlsx: the overview, each module's tables and charts, and the metrics. */
#include "stages/report/report.h"
#include "stages/report/run/run_outline.h"
#include "stages/report/run/run_overview.h"
#include "stages/report/xlsx/table_sheet.h"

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

/* Returns the module's first sheet, or NULL if no table needs one. */
static Sheet *add_tables(Contents *contents, const char *module) {
    Sheet *first = NULL;
    for (guint i = 0; i < contents->tables->len; i++) {
        const TableInfo *table = &g_array_index(contents->tables, TableInfo, i);
        if (!g_str_equal(table->module, module))
            continue;
        if (table->kind == TABLE_DETAIL)
            name_table(contents, table);
        else if (first)
            add_table(contents, table, table->name);
        else
            first = add_table(contents, table, module);
    }
    return first;
}

/* A NULL `sheet` is added once a chart needs it. The user's own charts have no module. */
static void add_charts(Contents *contents, const char *module, Sheet *sheet) {
    for (guint i = 0; i < contents->charts->len; i++) {
        const Chart *chart = contents->charts->pdata[i];
        if (g_strcmp0(chart->module, module) != 0)
            continue;
        if (!sheet) {
            sheet = book_add_sheet(contents->book, module ? module : "charts");
            overview_list(contents->overview, sheet, NULL, -1,
                          module ? chart->title : "The charts that the config asks for");
        }
        if (!sheet_add_chart(sheet, chart))
            sheet_add_note(sheet, "\"%s\" is drawn only as a PNG, in the charts folder.",
                           chart->title);
    }
}

static void add_metrics(Contents *contents, const GArray *metrics) {
    Sheet *sheet = book_add_sheet(contents->book, "metrics");
    sheet_add_columns(sheet, (const char *const[]){"name", "scope", "value", "unit", "better",
                                                   "coverage (%)", "note", NULL});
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
    overview_fill(contents.overview, run);
    g_autoptr(GPtrArray) modules = outline_modules(tables, charts);
    for (guint i = 0; i < modules->len; i++)
        add_charts(&contents, modules->pdata[i], add_tables(&contents, modules->pdata[i]));
    add_charts(&contents, NULL, NULL);
    add_metrics(&contents, run->metrics);
    return database_check(database, error) && book_commit(book, error);
}
