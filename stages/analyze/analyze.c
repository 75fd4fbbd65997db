#include "stages/analyze/analysis.h"
#include "stages/analyze/module_call.h"
#include "stages/analyze/time/span.h"
#include "stages/store/model/unread.h"

Analysis *analysis_new(Store *store, const AnalyzeOptions *options) {
    Analysis *analysis = g_new(Analysis, 1);
    *analysis = (Analysis){
        .store = store,
        .options = options,
        .charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free),
        .metric_owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .metric_keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return analysis;
}

void analysis_free(Analysis *analysis) {
    if (!analysis)
        return;
    g_datalist_clear(&analysis->shared);
    g_ptr_array_unref(analysis->charts);
    g_hash_table_unref(analysis->metric_owners);
    g_hash_table_unref(analysis->metric_keys);
    g_free(analysis);
}

const GPtrArray *analysis_charts(const Analysis *analysis) {
    return analysis->charts;
}

static Chart *plot_call(Analysis *analysis, const ModuleCall *call, GError **error) {
    const Module *module = module_find(call->name);
    if (!module || !module->plot) {
        g_set_error(error, SPPIPE_ERROR, ERROR_USAGE, "%s has no chart to ask for", call->name);
        return NULL;
    }
    GError *failure = NULL;
    g_autoptr(Chart) chart = module->plot(analysis, module, call->parameters, &failure);
    if (failure)
        g_propagate_error(error, failure);
    else if (!chart || !chart_prune(chart))
        g_set_error(error, SPPIPE_ERROR, ERROR_EMPTY, "%s has nothing to draw; it needs %s",
                    module->name, module->needs);
    else
        return g_steal_pointer(&chart);
    return NULL;
}

static void prefix_series(Chart *chart) {
    for (guint i = 0; i < chart->series->len; i++) {
        Series *series = chart->series->pdata[i];
        g_autofree char *name = series->name;
        series->name = g_strdup_printf("%s: %s", chart->y[0].label, name);
    }
}

Chart *analysis_plot(Analysis *analysis, const char *request, GError **error) {
    g_autoptr(GPtrArray) calls = module_calls_parse(request, error);
    g_autoptr(Chart) chart = NULL;
    for (guint i = 0; calls && i < calls->len; i++) {
        g_autoptr(Chart) next = plot_call(analysis, calls->pdata[i], error);
        if (!next)
            return NULL;
        if (calls->len > 1)
            prefix_series(next);
        if (!chart) {
            chart = g_steal_pointer(&next);
        } else if (chart_overlay(chart, next)) {
            g_autofree char *title = chart->title;
            chart->title = g_strdup_printf("%s and %s", title, next->title);
        } else {
            g_set_error(error, SPPIPE_ERROR, ERROR_USAGE, "only charts over time can be overlaid");
            return NULL;
        }
    }
    return g_steal_pointer(&chart);
}

static void add_requested_chart(Analysis *analysis, const char *request) {
    g_autoptr(GError) error = NULL;
    Chart *chart = analysis_plot(analysis, request, &error);
    if (!chart) {
        store_add_issue(analysis->store,
                        error->code == ERROR_EMPTY ? ISSUE_EMPTY : ISSUE_UNSUPPORTED, "",
                        "no chart for \"%s\": %s", request, error->message);
        return;
    }
    g_free(chart->name);
    chart->name = g_strconcat("chart_", request, NULL);
    analysis_add_chart(analysis, chart);
}

static void run_module(Analysis *analysis, const Module *module) {
    const AnalyzeOptions *options = analysis->options;
    analysis->module = module;
    analysis->module_had_data = FALSE;
    if (!analysis_wants(analysis, module) && !module->always &&
        (options->modules || module->on_request))
        return;
    g_autoptr(GError) error = NULL;
    if (!module->run(analysis, module, &error))
        store_add_fatal_issue(analysis->store, ISSUE_UNSUPPORTED, "", error->message);
    else if (analysis_was_asked(analysis) && !analysis->module_had_data)
        store_add_issue(analysis->store, ISSUE_EMPTY, "", "%s has no data; it needs %s",
                        module->name, module->needs);
}

static void report_no_data(Store *store) {
    g_autofree char *unread = unread_describe(store->database);
    g_autofree char *message =
        g_strconcat("the run gave no data to measure",
                    unread ? "; it holds data that is not read: " : NULL, unread, NULL);
    store_add_fatal_issue(store, ISSUE_EMPTY, "", message);
}

void analysis_run(Analysis *analysis) {
    Store *store = analysis->store;
    if (!store->sources->len)
        return;
    analysis_report_trim(analysis);
    for (const Module *const *module = all_modules; *module; module++)
        run_module(analysis, *module);
    analysis->module = NULL;
    const GPtrArray *requests = analysis->options->charts;
    for (guint i = 0; requests && i < requests->len; i++)
        add_requested_chart(analysis, requests->pdata[i]);

    if (!analysis_has_data(analysis))
        report_no_data(store);
}
