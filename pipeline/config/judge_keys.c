#include "pipeline/config/judge_keys.h"

#include <math.h>

#include "pipeline/config/spelling.h"
#include "pipeline/config/trim_keys.h"
#include "pipeline/config/values.h"
#include "stages/judge/regression.h"

enum { MOST_COMBINATIONS = 10000, MOST_REPEATS = 10000 };

static gboolean has_app(const AnalysisKeys *analysis) {
    gboolean found = analysis->defaults.app != NULL;
    for (guint i = 0; i < analysis->overrides->len; i++)
        found |= g_array_index(analysis->overrides, Override, i).options.app != NULL;
    return found;
}

static gboolean any_gives(const GPtrArray *modules, const char *metric) {
    for (guint i = 0; modules && i < modules->len; i++)
        if (module_metric(modules->pdata[i], metric))
            return TRUE;
    return FALSE;
}

/* Names only a module that would not run anyway, as each one named has the runs done again. */
static void need_metric(AnalyzeOptions *options, const char *metric) {
    const Module *module = module_for_metric(metric);
    if ((options->modules || module->on_request) && !any_gives(options->modules, metric) &&
        !any_gives(options->needed, metric))
        g_ptr_array_add(options->needed, (gpointer)module);
}

/* The module stands for every query.NAME, and only the config knows which there are. */
static gboolean check_query_metric(const Node *node, const GArray *queries, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; queries && i < queries->len; i++) {
        const UserQuery *query = &g_array_index(queries, UserQuery, i);
        g_autofree char *metric = g_strconcat("query.", query->name, NULL);
        if (g_str_equal(metric, node->text))
            return query->gives_metric ||
                   node_fail(node, error, "the query %s needs `metric: true`", query->name);
        g_strv_builder_add(builder, metric);
    }
    g_auto(GStrv) known = g_strv_builder_end(builder);
    g_autofree char *complaint =
        spelling_complaint("metric", node->text, (const char *const *)known);
    return node_fail(node, error, "%s", complaint);
}

static gboolean read_metric(const Node *node, gboolean may_be_auto, AnalysisKeys *analysis,
                            Rule *rule, GError **error) {
    if (!node || !read_text(node, &rule->metric, error))
        return FALSE;
    if (rule_is_auto(rule) && may_be_auto)
        return !rule->scope || node_fail(node, error, "auto chooses its own scopes");
    const Module *module = module_for_metric(rule->metric);
    if (!module) {
        g_autofree char *complaint = spelling_unknown_metric(rule->metric);
        return node_fail(node, error, "%s", complaint);
    }
    if (strchr(rule->metric, '*'))
        return node_fail(node, error, "name one metric; * is for scopes");
    if (g_str_has_prefix(rule->metric, "query.") &&
        !check_query_metric(node, analysis->defaults.queries, error))
        return FALSE;
    const MetricInfo *info = module_metric(module, rule->metric);
    if (!rule->scope && info->overall == OVERALL_NONE)
        return node_fail(node, error, "%s has no overall value, so it needs a scope: %s",
                         rule->metric, info->scopes);
    if (!rule->scope && info->overall == OVERALL_APP && !has_app(analysis))
        return node_fail(node, error, "%s is per process, so it needs a scope or the key \"app\"",
                         rule->metric);
    if (rule->scope && module->renew_scope)
        rule->scope = module->renew_scope(rule->scope);
    need_metric(&analysis->defaults, rule->metric);
    KeyValue checked = {rule->metric, rule->scope};
    if (rule->scope)
        g_array_append_val(analysis->defaults.checked_scopes, checked);
    return TRUE;
}

static gboolean read_rule_phase(const Node *node, const AnalysisKeys *analysis, Rule *rule,
                                GError **error) {
    if (!node || !read_text(node, &rule->phase, error))
        return !node;
    if (g_str_has_prefix(rule->metric, "query.") || g_str_has_prefix(rule->metric, "user."))
        return node_fail(node, error, "%s is of the whole run, and has no value in a phase",
                         rule->metric);
    g_autoptr(GPtrArray) known = analysis_keys_phases(analysis);
    if (g_ptr_array_find_with_equal_func(known, rule->phase, g_str_equal, NULL))
        return TRUE;
    g_autofree char *complaint = complaint_of_unknown_phase(rule->phase, known);
    return node_fail(node, error, "%s", complaint);
}

static gboolean read_threshold(const Node *node, Threshold *threshold, GError **error) {
    const char *written = "";
    if (!node || !read_text(node, &written, error))
        return !node;
    Text text = text_trim(text_of(written));
    threshold->relative = text_ends(text, TEXT("%"));
    text.size -= threshold->relative;
    if (!text_to_double(text_trim(text), &threshold->amount) || threshold->amount < 0)
        return node_fail(node, error, "\"%s\" is not a size of change, such as 3%% or 0.5",
                         written);
    threshold->amount /= threshold->relative ? 100 : 1;
    return TRUE;
}

static gboolean read_thresholds(const Node *map, Rule *rule, GError **error) {
    return read_threshold(node_get(map, "min_change"), &rule->min_change, error) &&
           read_threshold(node_get(map, "max_drift"), &rule->max_drift, error);
}

static gboolean read_limits(const Node *map, Rule *rule, GError **error) {
    if (!read_number(node_get(map, "min"), &rule->min, error) ||
        !read_number(node_get(map, "max"), &rule->max, error))
        return FALSE;
    if (isnan(rule->min) && isnan(rule->max))
        return node_fail(map, error, "give min, max or both");
    return !(rule->min > rule->max) || node_fail(map, error, "min is above max");
}

/* `keys` says which kind of rule it is. One that has no limits can be a bare metric. */
static gboolean read_rule(const Node *node, const char *const *keys, AnalysisKeys *analysis,
                          Rule *rule, GError **error) {
    gboolean has_limits = g_strv_contains(keys, "max");
    gboolean is_watch = g_strv_contains(keys, "min_change");
    if (node->kind == NODE_SCALAR && !has_limits)
        return read_metric(node, is_watch, analysis, rule, error);
    rule->where = node_get(node, "where");
    return read_map(node, keys, error) && read_text(node_get(node, "scope"), &rule->scope, error) &&
           read_metric(read_required(node, "metric", error), is_watch, analysis, rule, error) &&
           read_rule_phase(node_get(node, "phase"), analysis, rule, error) &&
           read_where(rule->where, error) && read_thresholds(node, rule, error) &&
           read_text(node_get(node, "rows"), &rule->rows, error) &&
           read_text(node_get(node, "columns"), &rule->columns, error) &&
           (!rule->phase || (g_strcmp0(rule->rows, "phase") && g_strcmp0(rule->columns, "phase")) ||
            node_fail(node, error, "a table by phase shows them all, so it cannot name one")) &&
           (!has_limits || read_limits(node, rule, error));
}

static gboolean read_rules(const Node *list, const char *const *keys, Rule defaults,
                           AnalysisKeys *analysis, GArray *rules, GError **error) {
    defaults.min = defaults.max = NAN;
    for (guint i = 0; i < list_length(list); i++) {
        Rule rule = defaults;
        if (!read_rule(list_item(list, i), keys, analysis, &rule, error))
            return FALSE;
        g_array_append_val(rules, rule);
    }
    return TRUE;
}

static gboolean read_method(const Node *map, JudgeRules *rules, GError **error) {
    const Node *builds = node_get(map, "builds");
    int sensitivity = SENSITIVITY_NORMAL;
    if (!read_count(builds, FEWEST_BASELINE_BUILDS, MOST_BASELINE_BUILDS, &rules->baseline_builds,
                    error) ||
        !read_flag(node_get(map, "confirm"), &rules->method.confirm, error) ||
        !read_choice(node_get(map, "sensitivity"), KEYS("normal", "keen"), &sensitivity, error))
        return FALSE;
    rules->method.sensitivity = sensitivity;
    if (builds)
        rules->method.level_builds = rules->baseline_builds;
    return TRUE;
}

static gboolean read_regression(const Node *map, AnalysisKeys *analysis, JudgeRules *rules,
                                GError **error) {
    Rule defaults = {.min_change = DEFAULT_MIN_CHANGE, .max_drift = {0.1, TRUE}};
    if (!read_map(map,
                  KEYS("watch", "builds", "min_change", "max_drift", "restart_on", "confirm",
                       "sensitivity"),
                  error) ||
        !read_method(map, rules, error) || !read_thresholds(map, &defaults, error))
        return FALSE;
    const Node *labels = node_get(map, "restart_on");
    for (guint i = 0; i < list_length(labels); i++) {
        const char *label = "";
        if (!read_text(list_item(labels, i), &label, error))
            return FALSE;
        g_ptr_array_add(rules->restart_on, (gpointer)label);
    }
    return (!map || read_required(map, "watch", error)) &&
           read_rules(node_get(map, "watch"),
                      KEYS("metric", "scope", "phase", "where", "min_change", "max_drift"),
                      defaults, analysis, rules->watches, error);
}

static GPtrArray *new_combinations(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
}

/* Multiplies the combinations by one more label's values. */
static gboolean read_expected_label(const Node *key, const Node *values, JudgeRules *rules,
                                    GError **error) {
    if (!list_length(values))
        return node_fail(values, error, "no value is listed");
    if ((guint64)rules->expected->len * list_length(values) > MOST_COMBINATIONS)
        return node_fail(key, error, "there are more combinations than the limit of %d",
                         MOST_COMBINATIONS);
    g_autoptr(GPtrArray) before = g_steal_pointer(&rules->expected);
    rules->expected = new_combinations();
    for (guint i = 0; i < before->len; i++) {
        for (guint j = 0; j < list_length(values); j++) {
            KeyValue label = {key->text};
            if (!read_text(list_item(values, j), &label.value, error))
                return FALSE;
            GArray *longer = g_array_copy(before->pdata[i]);
            g_ptr_array_add(rules->expected, g_array_append_val(longer, label));
        }
    }
    return TRUE;
}

static gboolean read_expect(const Node *map, JudgeRules *rules, GError **error) {
    if (!map || !read_map(map, NULL, error))
        return !map;
    g_ptr_array_add(rules->expected, g_array_new(FALSE, FALSE, sizeof(KeyValue)));
    for (guint i = 0; i < map->keys->len; i++) {
        const Node *key = map->keys->pdata[i];
        const Node *value = map->items->pdata[i];
        if (!(g_str_equal(key->text, "repeats")
                  ? read_count(value, 1, MOST_REPEATS, &rules->expected_repeats, error)
                  : read_expected_label(key, value, rules, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_tolerate(const Node *list, JudgeRules *rules, GError **error) {
    for (guint i = 0; i < list_length(list); i++) {
        const char *kind = "";
        if (!read_text(list_item(list, i), &kind, error))
            return FALSE;
        if (g_str_equal(kind, "corrupt")) {
            rules->tolerates_corrupt = TRUE;
        } else if (g_str_equal(kind, "truncated")) {
            rules->tolerates_truncated = TRUE;
        } else {
            g_autofree char *complaint =
                spelling_complaint("kind of damage", kind, KEYS("corrupt", "truncated"));
            return node_fail(list_item(list, i), error, "%s", complaint);
        }
    }
    return TRUE;
}

static gboolean node_matches(gconstpointer where, GTree *labels) {
    return where_matches(where, labels);
}

static GArray *list_metrics(void) {
    GArray *metrics = g_array_new(FALSE, FALSE, sizeof(KnownMetric));
    for (const Module *const *module = all_modules; *module; module++)
        for (const MetricInfo *info = (*module)->metrics; info && info->name; info++)
            if (module_for_metric(info->name) == *module)
                g_array_append_vals(metrics, &(KnownMetric){info->name, info->role}, 1);
    return metrics;
}

/* Threads and their waits are the first causes to look for; other causes come from the modules that
 * run. Work bears out a suspect only beside whatever could excuse it. */
static void need_explanations(const JudgeRules *rules, AnalyzeOptions *options) {
    for (guint i = 0; (rules->budgets->len || rules->watches->len) && i < rules->metrics->len;
         i++) {
        const KnownMetric *metric = &g_array_index(rules->metrics, KnownMetric, i);
        if (metric->role.cause == CAUSE_THREAD ||
            (metric->role.cause == CAUSE_WAIT && metric->role.growth != GROWTH_STARTUP) ||
            (rules->method.confirm && metric->role.evidence))
            need_metric(options, metric->name);
    }
}

gboolean judge_keys_read(const Node *root, AnalysisKeys *analysis, JudgeRules *rules,
                         GError **error) {
    *rules = (JudgeRules){
        .budgets = g_array_new(FALSE, FALSE, sizeof(Rule)),
        .watches = g_array_new(FALSE, FALSE, sizeof(Rule)),
        .valid_if = g_array_new(FALSE, FALSE, sizeof(Rule)),
        .tables = g_array_new(FALSE, FALSE, sizeof(Rule)),
        .baseline_builds = 20,
        .method = {.level_builds = 10},
        .metrics = list_metrics(),
        .phases = analysis_keys_phases(analysis),
        .restart_on = g_ptr_array_new(),
        .expected = new_combinations(),
        .expected_repeats = 1,
        .where_matches = node_matches,
    };
    const char *const *limit_keys = KEYS("metric", "scope", "phase", "where", "min", "max");
    if (!read_rules(node_get(root, "budgets"), limit_keys, (Rule){0}, analysis, rules->budgets,
                    error) ||
        !read_rules(node_get(root, "valid_if"), limit_keys, (Rule){0}, analysis, rules->valid_if,
                    error) ||
        !read_rules(node_get(root, "tables"),
                    KEYS("metric", "scope", "phase", "where", "rows", "columns"),
                    (Rule){.rows = "scenario"}, analysis, rules->tables, error) ||
        !read_regression(node_get(root, "regression"), analysis, rules, error) ||
        !read_tolerate(node_get(root, "tolerate"), rules, error) ||
        !read_expect(node_get(root, "expect"), rules, error))
        return FALSE;
    need_explanations(rules, &analysis->defaults);
    return TRUE;
}

void judge_keys_clear(JudgeRules *rules) {
    g_clear_pointer(&rules->budgets, g_array_unref);
    g_clear_pointer(&rules->watches, g_array_unref);
    g_clear_pointer(&rules->valid_if, g_array_unref);
    g_clear_pointer(&rules->tables, g_array_unref);
    g_clear_pointer(&rules->metrics, g_array_unref);
    g_clear_pointer(&rules->phases, g_ptr_array_unref);
    g_clear_pointer(&rules->restart_on, g_ptr_array_unref);
    g_clear_pointer(&rules->expected, g_ptr_array_unref);
}
