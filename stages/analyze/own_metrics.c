/* own_metrics: a team's own numbers, as the metrics user.NAME. */
#include "stages/store/results/own_metrics.h"

#include <math.h>

#include "stages/analyze/analysis.h"

static const MetricInfo metrics[] = {
    {"user.*", "", BETTER_LOWER, OVERALL_EMPTY, "as given",
     "A row of your own CSV, with its unit and direction",
     .role = {.growth = GROWTH_OWN, .watch = WATCH_EACH_SCOPE}},
    {0},
};

typedef void OwnMetricStep(const Source *source, const OwnMetric *own, const char *name,
                           gpointer data);

static void each_given(const Analysis *analysis, OwnMetricStep *step, gpointer data) {
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++) {
        g_autoptr(GArray) given = source_own_metrics(source, texts);
        for (guint row = 0; row < given->len; row++) {
            const OwnMetric *own = &g_array_index(given, OwnMetric, row);
            g_autofree char *name = g_strconcat("user.", own->name, NULL);
            if (!isnan(own->value))
                step(source, own, name, data);
        }
    }
}

static void add_metric(const Source *source, const OwnMetric *own, const char *name,
                       gpointer analysis) {
    g_autofree char *basis = basis_new("unit", own->unit);
    MetricInfo info = metrics[0];
    info.unit = own->unit;
    info.better = own->better;
    analysis_add_metric(analysis, source, name, own->scope, own->value, 1, basis, &info);
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    if (!analysis->phase->name)
        each_given(analysis, add_metric, analysis);
    return TRUE;
}

static void add_row(G_GNUC_UNUSED const Source *source, const OwnMetric *own, const char *name,
                    gpointer table) {
    table_put_text(table, name);
    table_put_text(table, own->scope);
    table_put_real(table, own->value);
    table_put_text(table, own->unit);
    table_put_text(table, better_name(own->better));
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    static const Column columns[] = {{"metric", COLUMN_TEXT}, {"scope", COLUMN_TEXT},
                                     {"value", COLUMN_REAL},  {"unit", COLUMN_TEXT},
                                     {"better", COLUMN_TEXT}, {0}};
    if (!analysis->module_had_data)
        return TRUE;
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "Own metrics", TABLE_RANKED);
    table_add_columns(table, columns);
    each_given(analysis, add_row, table);
    return TRUE;
}

const Module own_metrics_module = {
    .name = "own_metrics",
    .summary = "Your own numbers, under the same checks and reports",
    .needs = "a CSV with the columns metric and value",
    .metrics = metrics,
    .measure = measure,
    .present = present,
};
