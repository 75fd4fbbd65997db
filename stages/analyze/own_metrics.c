/* own_metrics: a team's own numbers, as the metrics user.NAME. */
#include "stages/store/model/own_metrics.h"

#include <math.h>

#include "stages/analyze/analysis.h"

static const MetricInfo metrics[] = {
    {"user.*", "", BETTER_LOWER, OVERALL_EMPTY, "as given",
     "A row of your own CSV, with its unit and direction", .role = {.watch = WATCH_EACH_SCOPE}},
    {0},
};

static void add_metric(Analysis *analysis, const Source *source, const OwnMetric *own,
                       Table *table) {
    g_autofree char *name = g_strconcat("user.", own->name, NULL);
    g_autofree char *basis = basis_new("unit", own->unit);
    MetricInfo info = metrics[0];
    info.unit = own->unit;
    info.better = own->better;
    analysis_add_metric(analysis, source, name, own->scope, own->value, 1, basis, &info);
    table_put_text(table, name);
    table_put_text(table, own->scope);
    table_put_real(table, own->value);
    table_put_text(table, own->unit);
    table_put_text(table, better_name(own->better));
}

static gboolean run(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                    G_GNUC_UNUSED GError **error) {
    static const Column columns[] = {{"metric", COLUMN_TEXT}, {"scope", COLUMN_TEXT},
                                     {"value", COLUMN_REAL},  {"unit", COLUMN_TEXT},
                                     {"better", COLUMN_TEXT}, {0}};
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    g_autoptr(Table) table = NULL;
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++) {
        g_autoptr(GArray) given = source_own_metrics(source, texts);
        for (guint row = 0; row < given->len; row++) {
            const OwnMetric *own = &g_array_index(given, OwnMetric, row);
            if (isnan(own->value))
                continue;
            if (!table) {
                table = analysis_new_table(analysis, NULL, "Own metrics", TABLE_RANKED);
                table_add_columns(table, columns);
            }
            add_metric(analysis, source, own, table);
        }
    }
    return TRUE;
}

const Module own_metrics_module = {
    .name = "own_metrics",
    .summary = "Your own numbers, under the same checks and reports",
    .needs = "a CSV with the columns metric and value",
    .metrics = metrics,
    .run = run,
};
