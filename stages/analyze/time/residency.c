#include "stages/analyze/time/residency.h"

#include "base/order.h"

static guint hash_stay(gconstpointer key) {
    const Stay *stay = key;
    return (guint)(((guint64)stay->state + (guint64)stay->substate * 977) * 0x9e3779b97f4a7c15 >>
                   40);
}

static int compare_stays(gconstpointer a, gconstpointer b) {
    const Stay *first = a;
    const Stay *second = b;
    int order = ORDER(first->state, second->state);
    return order ? order : ORDER(first->substate, second->substate);
}

static gboolean equal_stays(gconstpointer a, gconstpointer b) {
    return compare_stays(a, b) == 0;
}

Residency *residency_new(void) {
    Residency *residency = g_new0(Residency, 1);
    residency->stays = g_hash_table_new_full(hash_stay, equal_stays, g_free, NULL);
    return residency;
}

void residency_free(Residency *residency) {
    if (!residency)
        return;
    g_hash_table_unref(residency->stays);
    g_free(residency);
}

void residency_add(Residency *residency, gint64 state, gint64 substate, double time_ns) {
    Stay key = {state, substate, 0};
    Stay **stay = &residency->cache[hash_stay(&key) % RESIDENCY_CACHE_SIZE];
    if (G_UNLIKELY(!*stay || !equal_stays(*stay, &key)))
        *stay = g_hash_table_lookup(residency->stays, &key);
    if (G_UNLIKELY(!*stay)) {
        *stay = g_memdup2(&key, sizeof key);
        g_hash_table_add(residency->stays, *stay);
    }
    (*stay)->time_ns += time_ns;
}

void residency_add_steps(Residency *residency, Steps *steps) {
    while (steps_next(steps))
        residency_add(residency, state_of(steps->value), 0, (double)interval_length(steps->time));
}

void residency_add_unused(Residency *residency, const GArray *steps_khz, gint64 substate) {
    for (guint i = 0; steps_khz && i < steps_khz->len; i++)
        residency_add(residency, g_array_index(steps_khz, gint64, i), substate, 0);
}

double residency_time_ns(const Residency *residency, gint64 state, gint64 substate) {
    const Stay *stay = g_hash_table_lookup(residency->stays, &(Stay){state, substate, 0});
    return stay ? stay->time_ns : 0;
}

GArray *residency_list(const Residency *residency) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Stay));
    GHashTableIter iterator;
    gpointer stay = NULL;
    for (g_hash_table_iter_init(&iterator, residency->stays);
         g_hash_table_iter_next(&iterator, &stay, NULL);)
        g_array_append_vals(list, stay, 1);
    g_array_sort(list, compare_stays);
    return list;
}

char *frequency_state_scope(gint64 state_khz) {
    return state_khz == STATE_UNKNOWN ? g_strdup("unknown")
                                      : g_strdup_printf("%" G_GINT64_FORMAT, state_khz);
}

char *frequency_state_label(gint64 state_khz) {
    return state_khz == STATE_UNKNOWN ? g_strdup("unknown")
                                      : g_strdup_printf("%.0f", (double)state_khz / 1000);
}

Chart *residency_chart_new(const char *name, const char *title) {
    Chart *chart = chart_new(CHART_STACKED_BARS, name, title);
    chart_label_axis(&chart->y[0], "Share of time", "%");
    return chart;
}

Chart *frequency_bars_new(const char *name, const char *title) {
    Chart *chart = residency_chart_new(name, title);
    chart->kind = CHART_BARS;
    chart_label_axis(&chart->x, "Frequency", "MHz");
    return chart;
}
