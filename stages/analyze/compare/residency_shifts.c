/* How the time at each frequency and in each C-state moved. */
#include "base/order.h"
#include "stages/analyze/compare/compare.h"
#include "stages/analyze/time/residency.h"
#include "stages/store/results/table.h"

/* The states in the scopes of a residency metric that start with `prefix`, on either side. */
static GPtrArray *states_of(const Comparison *comparison, const char *name, const char *prefix) {
    GPtrArray *states = g_ptr_array_new();
    for (int side = BEFORE; side < SIDES; side++) {
        const GArray *metrics = comparison->sides[side].result->metrics;
        guint found = 0;
        for (guint i = 0; i < metrics->len; i++) {
            const Metric *metric = &g_array_index(metrics, Metric, i);
            if (!g_str_equal(metric->name, name) || !g_str_has_prefix(metric->scope, prefix))
                continue;
            const char *state = metric->scope + strlen(prefix);
            found++;
            if (metric->value > 0 &&
                !g_ptr_array_find_with_equal_func(states, state, g_str_equal, NULL))
                g_ptr_array_add(states, (gpointer)state);
        }
        if (!found) {
            g_ptr_array_set_size(states, 0);
            break;
        }
    }
    g_ptr_array_sort(states, order_strings_naturally);
    return states;
}

/* `group` is a cluster, or "" for a device. */
static void add_shift(Comparison *comparison, Table *table, const char *module, const char *group) {
    g_autofree char *metric = g_strconcat(module, ".residency", NULL);
    g_autofree char *prefix = g_strconcat(group, *group ? "@" : "", NULL);
    g_autoptr(GPtrArray) states = states_of(comparison, metric, prefix);
    if (!states->len)
        return;
    g_autofree char *name = g_strconcat("residency_", module, *group ? "_" : "", group, NULL);
    g_autofree char *title = g_strconcat("Shift in ", metric, *group ? " of " : "", group, NULL);
    Chart *chart = frequency_bars_new(name, title);
    if (!g_str_has_suffix(module, "freq"))
        chart_label_axis(&chart->x, "C-state", NULL);
    for (int side = BEFORE; side < SIDES; side++)
        chart_new_series(chart, side_names[side], SERIES_LINE);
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
            const Metric *share = side_metric(&comparison->sides[side], metric, scope);
            shares[side] = share ? share->value : 0;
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
