/* The services of analysis.h. */
#include "stages/analyze/analysis.h"

#include <math.h>

#include "stages/analyze/left_out.h"
#include "stages/store/results/run_result.h"

static gboolean is_overall(const Analysis *analysis, Overall overall, const char *scope) {
    const char *const scopes[] = {[OVERALL_NONE] = NULL,
                                  [OVERALL_EMPTY] = "",
                                  [OVERALL_ALL] = "all",
                                  [OVERALL_APP] = analysis->options->app};
    return g_strcmp0(scopes[overall], scope) == 0;
}

char *basis_new(const char *key, const char *value) {
    return g_strdelimit(g_strconcat(key, "=", value, NULL), ";", ',');
}

char *caveat_if_few(gint64 count, gint64 enough, const char *what) {
    if (count >= enough)
        return NULL;
    return g_strdup_printf("rests on %d %s%s", (int)count, what, count == 1 ? "" : "s");
}

static char *fingerprint_of(const Analysis *analysis, const Measure *measure,
                            const MetricInfo *info) {
    g_autofree char *trim = trim_describe(&analysis->phase->trim);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "source=%s;rule=%d;trim=%s",
                    measure->source ? measure->source->format : "sql", info->revision + 1,
                    g_strdelimit(trim, ";", ','));
    if (info->windowed)
        g_string_append_printf(text, ";window=%" G_GINT64_FORMAT "ns",
                               analysis_window_ns(analysis));
    if (measure->basis)
        g_string_append_printf(text, ";%s", measure->basis);
    if (measure->correction)
        g_string_append(text, measure->correction == RULE_CORRECTED ? FINGERPRINT_CORRECTED
                                                                    : FINGERPRINT_UNAFFECTED);
    return g_string_free(text, FALSE);
}

/* A value of the whole capture must not pass for one of a phase. */
static gboolean is_outside_phases(const Analysis *analysis, const Source *source) {
    return analysis->phase->name && source &&
           (source == analysis->untimed || !interval_exists(source->extent));
}

void analysis_add_measure(Analysis *analysis, Measure measure) {
    const MetricInfo *info =
        measure.info ? measure.info : module_metric(analysis->module, measure.name);
    g_return_if_fail(info != NULL);
    if (!isfinite(measure.value) || is_outside_phases(analysis, measure.source))
        return;
    g_autofree char *fingerprint = fingerprint_of(analysis, &measure, info);
    gboolean overall = measure.overall || is_overall(analysis, info->overall, measure.scope);
    Metric metric = {
        .name = measure.name,
        .scope = measure.scope,
        .value = measure.value,
        .unit = info->unit,
        .better = info->better,
        .coverage = isnan(measure.coverage) ? 0 : CLAMP(measure.coverage, 0, 1),
        .module = analysis->module->name,
        .fingerprint = fingerprint,
        .overall = overall,
        .headline = measure.headline || (overall && info->headline),
        .owner = measure.owner,
        .caveat = measure.caveat,
    };
    analysis->module_had_data |= phase_add_metric(analysis->phase, analysis->module, metric);
}

Table *analysis_new_table(Analysis *analysis, const char *suffix, const char *title,
                          TableKind kind) {
    const char *module = analysis->module->name;
    g_autofree char *name = g_strjoin("_", module, suffix, NULL);
    analysis->module_had_data = TRUE;
    return table_new(analysis->store->database, module, name, title, kind);
}

void analysis_add_chart(Analysis *analysis, Chart *chart) {
    if (!chart || !chart_prune(chart)) {
        chart_free(chart);
        return;
    }
    if (!chart->module && analysis->module)
        chart->module = g_strdup(analysis->module->name);
    g_ptr_array_add(analysis->charts, chart);
}

static gboolean rank_is_taken(const Analysis *analysis, int overview_rank) {
    for (guint i = 0; i < analysis->charts->len; i++)
        if (((const Chart *)analysis->charts->pdata[i])->overview_rank == overview_rank)
            return TRUE;
    return FALSE;
}

gboolean analysis_add_plot(Analysis *analysis, int overview_rank, GError **error) {
    char *none[] = {NULL};
    GError *failure = NULL;
    Chart *chart = analysis->module->plot(analysis, analysis->module, none, &failure);
    if (failure) {
        g_propagate_error(error, failure);
        return FALSE;
    }
    if (chart && !rank_is_taken(analysis, overview_rank))
        chart->overview_rank = overview_rank;
    analysis_add_chart(analysis, chart);
    return TRUE;
}

gboolean analysis_is_app(const Analysis *analysis, const char *name) {
    const char *app = analysis->options->app;
    if (!app || !name || !g_str_has_prefix(name, app))
        return FALSE;
    char next = name[strlen(app)];
    return !next || next == ':' || next == '/';
}

gint64 analysis_window_ns(const Analysis *analysis) {
    return analysis->options->window_ns ? analysis->options->window_ns : NS_PER_S;
}

gboolean analysis_checks(const Analysis *analysis, const char *metric, const char *scope,
                         const char *other) {
    const GArray *checked = analysis->options->checked_scopes;
    size_t family = strcspn(metric, ".") + 1;
    for (guint i = 0; checked && i < checked->len; i++) {
        const KeyValue *check = &g_array_index(checked, KeyValue, i);
        if (strncmp(check->key, metric, family) == 0 &&
            g_pattern_match_simple(check->value, scope) &&
            !(other && g_pattern_match_simple(check->value, other)))
            return TRUE;
    }
    return FALSE;
}

gboolean analysis_keeps(const Analysis *analysis, const char *metric, const char *scope,
                        guint rank) {
    if (rank < TOP_SCOPES || analysis_is_app(analysis, scope) ||
        analysis_checks(analysis, metric, scope, NULL))
        return TRUE;
    left_out_add(analysis->store->database, metric, scope);
    return FALSE;
}

static gboolean lists(GPtrArray *modules, const Module *module) {
    return modules && g_ptr_array_find(modules, module, NULL);
}

gboolean analysis_was_asked(const Analysis *analysis) {
    return lists(analysis->options->modules, analysis->module);
}

gboolean analysis_wants(const Analysis *analysis, const Module *module) {
    return lists(analysis->options->modules, module) || lists(analysis->options->needed, module);
}

const char *analysis_process_name(const Analysis *analysis, ProcessId id) {
    /* Android names an app's main thread after the last 15 bytes of its package. */
    enum { COMM_BYTES = 15 };
    const char *name = store_process_name(analysis->store, id);
    const char *app = analysis->options->app;
    return app && strlen(name) == COMM_BYTES && g_str_has_suffix(app, name) ? app : name;
}

char *analysis_thread_label(const Analysis *analysis, ThreadId id) {
    ProcessId process = store_thread(analysis->store, id)->process;
    const char *name = store_thread_name(analysis->store, id);
    return process == PROCESS_NONE
               ? g_strdup(name)
               : g_strconcat(analysis_process_name(analysis, process), "/", name, NULL);
}

const Source *analysis_source_with(const Analysis *analysis, TrackKind kind) {
    const Source *best = NULL;
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++) {
        Interval extent = source_track_extent(source, kind);
        if (interval_exists(extent) &&
            (!best || interval_length(extent) > interval_length(source_track_extent(best, kind))))
            best = source;
    }
    return best;
}

const Source *analysis_source_by_id(const Analysis *analysis, gint64 id) {
    const Source *source = NULL;
    guint i = 0;
    while ((source = analysis_source(analysis, i)) && source->id != id)
        i++;
    return source;
}

const Source *analysis_source_of_rows(const Analysis *analysis, const char *sql) {
    return analysis_source_by_id(analysis, database_int(analysis->store->database, sql));
}

void analysis_report_untrimmed(Analysis *analysis, const Source *source, const char *what) {
    analysis->untimed = source;
    if (trim_is_set(&analysis->phase->trim) && !analysis->phase->name)
        source_add_issue(source, ISSUE_UNSUPPORTED,
                         "%s has no times to trim by, so it is given whole", what);
}
