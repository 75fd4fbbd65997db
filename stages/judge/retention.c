#include "stages/judge/retention.h"

#include "base/order.h"

static gboolean is_counter(const char *metric) {
    return g_str_has_prefix(metric, "counter.");
}

/* With a NULL `scope`, whichever scopes the rule has. */
static gboolean any_names(const GArray *rules, const char *metric, const char *scope) {
    for (guint i = 0; i < rules->len; i++) {
        const Rule *rule = &g_array_index(rules, Rule, i);
        if (g_str_equal(rule->metric, metric) &&
            (!scope || (rule->scope && g_pattern_match_simple(rule->scope, scope))))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_named(const JudgeRules *rules, const char *metric, const char *scope) {
    /* A check reads a metric's other scopes too, to tell an absent one from missing data. */
    const char *checked = is_counter(metric) ? scope : NULL;
    return any_names(rules->budgets, metric, checked) ||
           any_names(rules->watches, metric, checked) ||
           any_names(rules->valid_if, metric, checked) || any_names(rules->tables, metric, scope);
}

/* The name of the last counter within the limit, or NULL when all are. */
static const char *last_recorded_counter(const GArray *metrics) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < metrics->len; i++) {
        const Metric *metric = &g_array_index(metrics, Metric, i);
        if (is_counter(metric->name) && g_hash_table_add(seen, (gpointer)metric->scope))
            g_ptr_array_add(names, (gpointer)metric->scope);
    }
    if (names->len <= MOST_RECORDED_COUNTERS)
        return NULL;
    g_ptr_array_sort(names, order_strings_naturally);
    return names->pdata[MOST_RECORDED_COUNTERS - 1];
}

void retention_limit_counters(GArray *metrics, const JudgeRules *rules) {
    const char *last = last_recorded_counter(metrics);
    guint kept = 0;
    for (guint i = 0; i < metrics->len; i++) {
        Metric metric = g_array_index(metrics, Metric, i);
        if (!last || !is_counter(metric.name) ||
            order_keys_naturally(metric.scope, last, NULL) <= 0 ||
            is_named(rules, metric.name, metric.scope))
            g_array_index(metrics, Metric, kept++) = metric;
    }
    g_array_set_size(metrics, kept);
}

char *retention_stamp(const char *key, const JudgeRules *rules) {
    const GArray *const lists[] = {rules->budgets, rules->watches, rules->valid_if, rules->tables};
    g_autoptr(GString) named = g_string_new(NULL);
    for (guint list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            const Rule *rule = &g_array_index(lists[list], Rule, i);
            if (is_counter(rule->metric) && rule->scope)
                g_string_append_printf(named, "%s %s\n", rule->metric, rule->scope);
        }
    }
    g_autofree char *hash =
        named->len ? g_compute_checksum_for_string(G_CHECKSUM_MD5, named->str, -1) : NULL;
    return g_strjoin("+", key, hash, NULL);
}

gboolean retention_needs(const JudgeRules *rules, const char *metric, const char *scope) {
    for (guint i = 0; i < rules->metrics->len; i++) {
        const KnownMetric *known = &g_array_index(rules->metrics, KnownMetric, i);
        const MetricRole *role = &known->role;
        if (!g_strcmp0(role->counted_by, metric) ||
            ((role->watch || role->cause || role->evidence) &&
             g_pattern_match_simple(known->name, metric)))
            return TRUE;
    }
    return g_str_has_prefix(metric, "query.") || is_named(rules, metric, scope);
}
