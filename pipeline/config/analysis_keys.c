#include "pipeline/config/analysis_keys.h"

#include "pipeline/config/query_keys.h"
#include "pipeline/config/spelling.h"
#include "pipeline/config/trim_keys.h"
#include "pipeline/config/values.h"
#include "stages/analyze/cpu/groups.h"
#include "stages/analyze/module_call.h"
#include "stages/store/results/run_result.h"

static gboolean is_taken_scope(const char *name) {
    return g_str_equal(name, "all") || g_regex_match_simple("^(cpu\\d+)?$|[@*]", name, 0, 0);
}

static gboolean read_cluster(const Node *name, const Node *cpus, GPtrArray *clusters,
                             GError **error) {
    if (is_taken_scope(name->text))
        return node_fail(name, error,
                         "a cluster cannot be called \"%s\", which has a meaning in scopes",
                         name->text);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < list_length(cpus); i++) {
        const char *item = "";
        if (!read_text(list_item(cpus, i), &item, error))
            return FALSE;
        g_string_append_printf(list, "%s%s", i ? "," : "", item);
    }
    GError *cause = NULL;
    return cpu_groups_add_list(clusters, name->text, list->str, &cause) ||
           node_fail_from(cpus, error, cause);
}

static gboolean read_clusters(const Node *node, GPtrArray **clusters, GError **error) {
    enum { MAX_CLUSTERS = 256 };
    if (!node || !read_map(node, NULL, error))
        return !node;
    if (node->keys->len > MAX_CLUSTERS)
        return node_fail(node, error, "there are more clusters than the limit of %d", MAX_CLUSTERS);
    *clusters = cpu_groups_new();
    for (guint i = 0; i < node->keys->len; i++)
        if (!read_cluster(node->keys->pdata[i], node->items->pdata[i], *clusters, error))
            return FALSE;
    return TRUE;
}

static gboolean read_per_run(const Node *map, AnalyzeOptions *options, GError **error) {
    const Node *window = node_get(map, "window");
    return read_text(node_get(map, "app"), &options->app, error) &&
           read_duration(window, &options->window_ns, error) &&
           (!window || options->window_ns || node_fail(window, error, "a window cannot be 0")) &&
           read_trim(node_get(map, "trim"), &options->trim, error) &&
           read_phases(node_get(map, "phases"), &options->phases, error) &&
           read_clusters(node_get(map, "clusters"), &options->clusters, error);
}

static gboolean read_overrides(const Node *list, GArray *overrides, GError **error) {
    for (guint i = 0; i < list_length(list); i++) {
        Override *override = &g_array_index(g_array_set_size(overrides, i + 1), Override, i);
        const Node *node = override->node = list_item(list, i);
        if (!read_map(node, KEYS("where", "app", "window", "trim", "phases", "clusters"), error) ||
            !(override->where = read_required(node, "where", error)) ||
            !read_where(override->where, error) || !read_per_run(node, &override->options, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_modules(const Node *list, GPtrArray **modules, GError **error) {
    if (list && !list_length(list))
        return node_fail(list, error,
                         "no module is named; leave the key out to run all that have data");
    *modules = list ? g_ptr_array_new() : NULL;
    for (guint i = 0; i < list_length(list); i++) {
        const char *name = "";
        if (!read_text(list_item(list, i), &name, error))
            return FALSE;
        const Module *module = module_find(name);
        if (!module) {
            g_autofree char *complaint = spelling_unknown_module(name);
            return node_fail(list_item(list, i), error, "%s", complaint);
        }
        g_ptr_array_add(*modules, (gpointer)module);
    }
    return TRUE;
}

static void add_cluster_names(GStrvBuilder *names, const GPtrArray *clusters) {
    for (guint i = 0; clusters && i < clusters->len; i++)
        g_strv_builder_add(names, ((const CpuGroup *)clusters->pdata[i])->name);
}

static gboolean check_cpus(const char *parameter, const AnalysisKeys *keys, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "all");
    add_cluster_names(builder, keys->defaults.clusters);
    for (guint i = 0; keys->overrides && i < keys->overrides->len; i++)
        add_cluster_names(builder, g_array_index(keys->overrides, Override, i).options.clusters);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    if (g_strv_contains((const char *const *)names, parameter))
        return TRUE;
    g_autoptr(GPtrArray) groups = cpu_groups_new();
    if (g_ascii_isdigit(*parameter) || g_str_has_prefix(parameter, "cpu"))
        return cpu_groups_add_list(groups, NULL, parameter, error);
    g_autofree char *complaint =
        spelling_complaint("cluster", parameter, (const char *const *)names);
    return FAIL(error, ERROR_USAGE, "%s", complaint);
}

static gboolean check_call(const ModuleCall *call, const AnalysisKeys *keys, GError **error) {
    const Module *module = module_find(call->name);
    if (!module) {
        g_autofree char *complaint = spelling_unknown_module(call->name);
        return FAIL(error, ERROR_USAGE, "%s", complaint);
    }
    if (!module->plot)
        return FAIL(error, ERROR_USAGE, "%s has no chart to ask for", module->name);
    if (*call->parameters && module->plot_parameters == PLOT_TAKES_NOTHING)
        return FAIL(error, ERROR_USAGE, "the chart of %s takes no parameters", module->name);
    for (char **item = call->parameters; *item && module->plot_parameters == PLOT_TAKES_CPUS;
         item++)
        if (!check_cpus(*item, keys, error))
            return FALSE;
    return TRUE;
}

gboolean chart_request_check(const char *request, const AnalysisKeys *keys, GError **error) {
    g_autoptr(GPtrArray) calls = module_calls_parse(request, error);
    for (guint i = 0; calls && i < calls->len; i++)
        if (!check_call(calls->pdata[i], keys, error))
            return FALSE;
    return calls != NULL;
}

static gboolean read_charts(const Node *list, AnalysisKeys *keys, GError **error) {
    for (guint i = 0; i < list_length(list); i++) {
        const char *request = "";
        GError *cause = NULL;
        if (!read_text(list_item(list, i), &request, error))
            return FALSE;
        if (!chart_request_check(request, keys, &cause))
            return node_fail_from(list_item(list, i), error, cause);
        if (!g_ptr_array_find_with_equal_func(keys->defaults.charts, request, g_str_equal, NULL))
            g_ptr_array_add(keys->defaults.charts, (gpointer)request);
    }
    return TRUE;
}

static void options_clear(AnalyzeOptions *options) {
    g_clear_pointer(&options->clusters, g_ptr_array_unref);
    g_clear_pointer(&options->phases, g_array_unref);
    g_clear_pointer(&options->modules, g_ptr_array_unref);
    g_clear_pointer(&options->needed, g_ptr_array_unref);
    g_clear_pointer(&options->charts, g_ptr_array_unref);
    g_clear_pointer(&options->queries, g_array_unref);
    g_clear_pointer(&options->checked_scopes, g_array_unref);
}

static void override_clear(gpointer override) {
    options_clear(&((Override *) override)->options);
}

gboolean analysis_keys_read(const Node *root, AnalysisKeys *keys, GError **error) {
    keys->defaults.needed = g_ptr_array_new();
    keys->defaults.charts = g_ptr_array_new();
    keys->defaults.checked_scopes = g_array_new(FALSE, FALSE, sizeof(KeyValue));
    keys->overrides = g_array_new(FALSE, TRUE, sizeof(Override));
    g_array_set_clear_func(keys->overrides, override_clear);
    return read_per_run(root, &keys->defaults, error) &&
           read_overrides(node_get(root, "overrides"), keys->overrides, error) &&
           read_modules(node_get(root, "modules"), &keys->defaults.modules, error) &&
           read_charts(node_get(root, "charts"), keys, error) &&
           query_keys_read(node_get(root, "queries"), &keys->defaults.queries, error);
}

void analysis_keys_clear(AnalysisKeys *keys) {
    options_clear(&keys->defaults);
    g_clear_pointer(&keys->overrides, g_array_unref);
}

AnalyzeOptions analysis_keys_for(const AnalysisKeys *keys, GTree *labels) {
    AnalyzeOptions options = keys->defaults;
    for (guint i = 0; i < keys->overrides->len; i++) {
        const Override *override = &g_array_index(keys->overrides, Override, i);
        const AnalyzeOptions *given = &override->options;
        if (!where_matches(override->where, labels))
            continue;
        options.app = given->app ? given->app : options.app;
        options.window_ns = given->window_ns ? given->window_ns : options.window_ns;
        options.clusters = given->clusters ? given->clusters : options.clusters;
        options.phases = given->phases ? given->phases : options.phases;
        options.trim = node_get(override->node, "trim") ? given->trim : options.trim;
    }
    return options;
}

static void add_phase_names(GPtrArray *names, const GArray *phases) {
    for (guint i = 0; phases && i < phases->len; i++) {
        const char *name = g_array_index(phases, NamedTrim, i).name;
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, (gpointer)name);
    }
}

GPtrArray *analysis_keys_phases(const AnalysisKeys *keys) {
    GPtrArray *names = g_ptr_array_new();
    add_phase_names(names, keys->defaults.phases);
    for (guint i = 0; i < keys->overrides->len; i++)
        add_phase_names(names, g_array_index(keys->overrides, Override, i).options.phases);
    return names;
}
