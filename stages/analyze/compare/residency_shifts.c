/* How the time at each frequency and in each C-state moved. */
#include "base/order.h"
#include "stages/analyze/compare/compare.h"
#include "stages/analyze/time/residency.h"
#include "stages/store/results/table.h"

/* Adds the states in the scopes of a residency metric that start with `prefix`. Returns whether the
 * run has any. */
static gboolean add_states(GPtrArray *states, const ComparedRun *run, const char *name,
                           const char *prefix) {
    gboolean found = FALSE;
    for (guint i = 0; i < run->result->metrics->len; i++) {
        const Metric *metric = &g_array_index(run->result->metrics, Metric, i);
        if (!g_str_equal(metric->name, name) || !g_str_has_prefix(metric->scope, prefix))
            continue;
        const char *state = metric->scope + strlen(prefix);
        found = TRUE;
        if (metric->value > 0 &&
            !g_ptr_array_find_with_equal_func(states, state, g_str_equal, NULL))
            g_ptr_array_add(states, (gpointer)state);
    }
    return found;
}

static double mean_share(const Side *side, guint measured, const char *metric, const char *scope) {
    double sum = 0;
    for (guint i = 0; i < side->runs->len; i++) {
        const Metric *share = compared_metric(side_run(side, i), metric, scope);
        sum += share ? share->value : 0;
    }
    return sum / measured;
}

/* `group` is a cluster, or "" for a device. */
static void add_shift(Comparison *comparison, Table *table, const char *module, const char *group) {
    g_autofree char *metric = g_strconcat(module, ".residency", NULL);
    g_autofree char *prefix = g_strconcat(group, *group ? "@" : "", NULL);
    g_autoptr(GPtrArray) states = g_ptr_array_new();
    guint measured[SIDES] = {0};
    for (int side = BEFORE; side < SIDES; side++)
        for (guint i = 0; i < comparison->sides[side].runs->len; i++)
            measured[side] +=
                add_states(states, side_run(&comparison->sides[side], i), metric, prefix);
    if (!states->len || !measured[BEFORE] || !measured[AFTER])
        return;
    g_ptr_array_sort(states, order_strings_naturally);
    g_autofree char *name = g_strconcat("residency_", module, *group ? "_" : "", group, NULL);
    g_autofree char *title = g_strconcat("Shift in ", metric, *group ? " of " : "", group, NULL);
    Chart *chart = frequency_bars_new(name, title);
    if (!g_str_has_suffix(module, "freq"))
        chart_label_axis(&chart->x, "C-state", NULL);
    for (int side = BEFORE; side < SIDES; side++)
        chart_new_series(chart, side_words[side], SERIES_LINE);
    for (guint i = 0; i < states->len; i++) {
        const char *state = states->pdata[i];
        g_autofree char *scope = g_strconcat(prefix, state, NULL);
        g_autofree char *label = g_ascii_isdigit(*state)
                                     ? frequency_state_label(g_ascii_strtoll(state, NULL, 10))
                                     : g_strdup(state);
        chart_add_category(chart, label);
        table_put_text(table, metric);
        table_put_text(table, scope);
        double shares[SIDES];
        for (int side = BEFORE; side < SIDES; side++) {
            shares[side] = mean_share(&comparison->sides[side], measured[side], metric, scope);
            series_add(chart->series->pdata[side], i, shares[side]);
            table_put_real(table, shares[side]);
        }
        table_put_real(table, shares[AFTER] - shares[BEFORE]);
    }
    comparison_add_chart(comparison, "residency", chart);
}

void compare_residencies(Comparison *comparison) {
    static const Column columns[] = {{"metric", COLUMN_TEXT},      {"scope", COLUMN_TEXT},
                                     {"before", COLUMN_REAL, "%"}, {"after", COLUMN_REAL, "%"},
                                     {"change", COLUMN_REAL, "%"}, {0}};
    g_autoptr(Table) table = table_new(comparison->store->database, "residency", "residency",
                                       "Shift in residency", TABLE_RANKED);
    table_add_columns(table, columns);
    /* A run has one of these charts for each cluster, and for each CPU outside them. */
    const GPtrArray *charts = comparison->sides[AFTER].charts;
    for (guint i = 0; i < charts->len; i++) {
        Text group = text_of(((const Chart *)charts->pdata[i])->name);
        if (text_take(&group, TEXT("cpu_freq_stat_"))) {
            add_shift(comparison, table, "cpu_freq", group.at);
            add_shift(comparison, table, "cpu_idle", group.at);
        }
    }
    add_shift(comparison, table, "gpu_freq", "");
    add_shift(comparison, table, "ddr_freq", "");
    add_shift(comparison, table, "dsu_freq", "");
}
