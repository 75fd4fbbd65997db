/* hotspots: the cost of each function, library and thread in a run's stack samples. */
#include <math.h>

#include "base/order.h"
#include "charts/flame_tree.h"
#include "stages/analyze/ranking_chart.h"
#include "stages/analyze/stacks/costs.h"
#include "stages/analyze/stacks/unnamed.h"
#include "stages/analyze/time/span_records.h"

enum { MAX_DETAILED_EVENTS = 8 };

static const MetricInfo metrics[] = {
    {"samples.count", "", BETTER_NEITHER, OVERALL_ALL, "event, all", "Stack samples",
     .role = {.growth = GROWTH_TOTAL}},
    {"samples.weight", "", BETTER_LOWER, OVERALL_NONE, "event",
     "The sum of their periods; for off-CPU samples, of the waits in ns",
     .role = {.growth = GROWTH_TOTAL}},
    {"samples.self", "%", BETTER_LOWER, OVERALL_NONE, "function",
     "Share of the first event's weight in which it is the innermost frame",
     .role = {.absence = ABSENCE_ZERO, .cause = CAUSE_FUNCTION}},
    {"samples.total", "%", BETTER_LOWER, OVERALL_NONE, "function",
     "Share in which it is anywhere in the stack", .role = {.absence = ABSENCE_ZERO}},
    {0},
};

typedef struct {
    Analysis *analysis;
    const Profile *profile;
    const Span *span; /* NULL when every sample counts */
    GArray *events;   /* ProfileEvent, with the counts and weights inside the span */
    Table *functions;
    Table *libraries;
    Table *threads;
} Hotspots;

static GArray *tally_events(const Profile *profile, const Span *span) {
    GArray *events = g_array_copy(profile->events);
    if (!span)
        return events;
    ProfileEvent *tallies = (ProfileEvent *)events->data;
    for (guint i = 0; i < events->len; i++) {
        tallies[i].count = 0;
        tallies[i].weight = 0;
    }
    for (guint i = 0; i < profile->samples->len; i++) {
        g_auto(SpoolCursor) cursor = span_records(span, profile->samples->pdata[i]);
        const StackSample *sample = NULL;
        while ((sample = spool_next(&cursor))) {
            tallies[sample->event].count++;
            tallies[sample->event].weight += (double)sample->weight;
        }
    }
    return events;
}

DEFINE_CACHE(GArray, cached_events, g_array_unref)
DEFINE_CACHE(Costs, cached_costs, costs_free)

/* Without its tables. */
static Hotspots hotspots_of(Analysis *analysis, const Profile *profile) {
    Phase *phase = analysis->phase;
    const Span *span = trim_is_set(&phase->trim) && !profile->untimed
                           ? analysis_span(analysis, profile->source)
                           : NULL;
    GArray *events = cached_events_find(phase->cache, CACHE_ONLY);
    if (!events)
        events = cached_events_keep(phase->cache, CACHE_ONLY, tally_events(profile, span));
    return (Hotspots){analysis, profile, span, events};
}

static const Costs *costs_of(const Hotspots *hotspots, int event) {
    Cache *cache = hotspots->analysis->phase->cache;
    CacheKey key = {.detail = event};
    const Costs *costs = cached_costs_find(cache, key);
    return costs ? costs
                 : cached_costs_keep(
                       cache, key,
                       costs_new(hotspots->analysis, hotspots->profile, hotspots->span, event));
}

static const ProfileEvent *tally_of(const Hotspots *hotspots, int event) {
    return &g_array_index(hotspots->events, ProfileEvent, event);
}

static double share_of(const Hotspots *hotspots, int event, double weight) {
    /* A report's rounded percentages can add up to a little over the whole. */
    double share = 100 * weight / tally_of(hotspots, event)->weight;
    return share > 100 ? 100 : share;
}

static void measure_totals(const Hotspots *hotspots) {
    Analysis *analysis = hotspots->analysis;
    const Source *source = hotspots->profile->source;
    double all = 0;
    for (int event = 0; event < (int)hotspots->events->len; event++)
        all += (double)tally_of(hotspots, event)->count;
    analysis_add_metric(analysis, source, "samples.count", "all", all ? all : NAN, 1);
    for (int event = 0; event < (int)hotspots->events->len; event++) {
        const ProfileEvent *tally = tally_of(hotspots, event);
        const char *name = profile_event_name(hotspots->profile, event);
        if (!tally->count)
            continue;
        analysis_add_metric(analysis, source, "samples.count", name, (double)tally->count, 1);
        analysis_add_metric(analysis, source, "samples.weight", name, tally->weight, 1);
    }
}

static void add_totals(const Hotspots *hotspots) {
    static const Column columns[] = {{"event", COLUMN_TEXT},
                                     {"samples", COLUMN_INT},
                                     {"weight", COLUMN_REAL},
                                     {"unit", COLUMN_TEXT},
                                     {0}};
    g_autoptr(Table) table =
        analysis_new_table(hotspots->analysis, "events", "Sampled events", TABLE_RANKED);
    table_add_columns(table, columns);
    for (int event = 0; event < (int)hotspots->events->len; event++) {
        const ProfileEvent *tally = tally_of(hotspots, event);
        if (!tally->count)
            continue;
        table_put_text(table, profile_event_name(hotspots->profile, event));
        table_put_int(table, tally->count);
        table_put_real(table, tally->weight);
        table_put_text(table, tally->in_ns ? "ns" : NULL);
    }
}

static int most_total_first(gconstpointer a, gconstpointer b) {
    return ORDER((*(const Cost *const *)b)->total, (*(const Cost *const *)a)->total);
}

static void add_function_metrics(const Hotspots *hotspots, int event, const Costs *costs) {
    Analysis *analysis = hotspots->analysis;
    const Source *source = hotspots->profile->source;
    const Profile *profile = hotspots->profile;
    g_autofree char *of_event = basis_new("event", profile_event_name(profile, event));
    /* A function that only now has a name did not grow from nothing. */
    g_autofree char *basis =
        g_strconcat(of_event, profile->has_library_names ? ";symbols=found" : NULL, NULL);
    double skipped = profile->skipped_stacks ? costs->by_stack[STACK_EMPTY] : 0;
    double coverage = share_of(hotspots, event, costs->known - skipped) / 100;
    const Cost *by_self = (const Cost *)costs->functions->data;
    g_autoptr(GPtrArray) by_total = g_ptr_array_new();
    for (guint i = 0; i < costs->functions->len; i++)
        g_ptr_array_add(by_total, (gpointer)&by_self[i]);
    g_ptr_array_sort(by_total, most_total_first);
    for (guint rank = 0; rank < by_total->len; rank++) {
        const Cost *cost = by_total->pdata[rank];
        if (!analysis_keeps(analysis, "samples.self", cost->name, MIN(rank, cost - by_self)))
            continue;
        analysis_add_metric(analysis, source, "samples.self", cost->name,
                            share_of(hotspots, event, cost->self), coverage, basis);
        analysis_add_metric(analysis, source, "samples.total", cost->name,
                            share_of(hotspots, event, cost->total), coverage, basis);
    }
}

/* A function's row also has its library, and a thread's has no total. */
static void add_rows(const Hotspots *hotspots, Table *table, int event, const GArray *list) {
    for (guint i = 0; i < list->len; i++) {
        const Cost *cost = &g_array_index(list, Cost, i);
        table_put_text(table, cost->name);
        table_put_real(table, share_of(hotspots, event, cost->self));
        if (table != hotspots->threads)
            table_put_real(table, share_of(hotspots, event, cost->total));
        table_put_real(table, cost->self);
        table_put_text(table, profile_event_name(hotspots->profile, event));
        if (table == hotspots->functions)
            table_put_text(table, cost->library);
    }
}

static Table *new_table(Analysis *analysis, const char *suffix, const char *title,
                        const char *subject, gboolean has_total) {
    Table *table = analysis_new_table(analysis, suffix, title, TABLE_RANKED);
    table_add_column(table, subject, COLUMN_TEXT, "");
    table_add_column(table, "self", COLUMN_REAL, "%");
    if (has_total)
        table_add_column(table, "total", COLUMN_REAL, "%");
    table_add_column(table, "self_weight", COLUMN_REAL, "");
    table_add_column(table, "event", COLUMN_TEXT, "");
    return table;
}

static char *axis_label(const Hotspots *hotspots, int event) {
    return g_strconcat("Share of ",
                       tally_of(hotspots, event)->off_cpu
                           ? "time off the CPU"
                           : profile_event_name(hotspots->profile, event),
                       NULL);
}

static Chart *bar_chart(const Hotspots *hotspots, int event, const GArray *functions) {
    g_autofree char *label = axis_label(hotspots, event);
    Chart *chart = ranking_chart_new("hotspots", "Hot functions", label, "%", functions->len);
    chart_new_series(chart, "Self", SERIES_LINE);
    chart_new_series(chart, "Total", SERIES_LINE);
    for (guint rank = 0; rank < functions->len; rank++) {
        const Cost *cost = &g_array_index(functions, Cost, rank);
        ranking_chart_add(chart, cost->name,
                          (double[]){share_of(hotspots, event, cost->self),
                                     share_of(hotspots, event, cost->total)});
    }
    return chart;
}

static FlameTree *grow_flame_tree(const Hotspots *hotspots, int event, const double *by_stack) {
    const Profile *profile = hotspots->profile;
    const Names *names = hotspots->analysis->store->names;
    FlameTree *tree = flame_tree_new();
    g_autofree FlameFunction *functions = g_new0(FlameFunction, profile->frames->len + 1);
    for (StackFrameId id = 0; id < profile->frames->len; id++) {
        const StackFrame *frame = profile->frames->pdata[id];
        functions[id] = flame_tree_function(tree, names_text(names, frame->function),
                                            names_text(names, frame->library));
    }
    g_autofree FlameNode *nodes = g_new0(FlameNode, profile_stack_count(profile));
    for (StackId id = STACK_EMPTY; id < profile_stack_count(profile); id++) {
        if (id != STACK_EMPTY)
            nodes[id] = flame_tree_call_function(tree, nodes[profile_caller(profile, id)],
                                                 functions[profile_leaf_id(profile, id)]);
        flame_tree_add(tree, nodes[id], share_of(hotspots, event, by_stack[id]));
    }
    return tree;
}

static Chart *flame_chart(const Hotspots *hotspots, int event, const double *by_stack) {
    g_autoptr(FlameTree) tree = grow_flame_tree(hotspots, event, by_stack);
    Chart *chart = tally_of(hotspots, event)->off_cpu
                       ? flame_tree_chart(tree, "hotspots_off_cpu", "Where threads waited")
                       : flame_tree_chart(tree, "hotspots_flame", "Flame graph");
    g_autofree char *label = axis_label(hotspots, event);
    chart_label_axis(&chart->x, label, "%");
    chart_set_note(chart, "%" G_GINT64_FORMAT " samples", tally_of(hotspots, event)->count);
    return chart;
}

/* Returns whether the event has any weight. */
static gboolean add_event(const Hotspots *hotspots, int event, gboolean is_main,
                          gboolean wants_flame) {
    if (tally_of(hotspots, event)->weight <= 0)
        return FALSE;
    const Costs *costs = costs_of(hotspots, event);
    add_rows(hotspots, hotspots->functions, event, costs->functions);
    add_rows(hotspots, hotspots->libraries, event, costs->libraries);
    add_rows(hotspots, hotspots->threads, event, costs->threads);
    if (is_main)
        analysis_add_chart(hotspots->analysis, bar_chart(hotspots, event, costs->functions));
    if (wants_flame && costs->by_stack)
        analysis_add_chart(hotspots->analysis, flame_chart(hotspots, event, costs->by_stack));
    if (is_main && costs->by_stack) {
        g_autoptr(GArray) shares =
            unnamed_shares(hotspots->profile, costs->by_stack, tally_of(hotspots, event)->weight);
        symbol_tables_add(hotspots->analysis, hotspots->profile->source, shares);
    }
    return TRUE;
}

static void add_events(const Hotspots *hotspots) {
    int main_event = profile_main_event(hotspots->profile);
    int detailed = add_event(hotspots, main_event, TRUE, TRUE);
    gboolean drew_waits = tally_of(hotspots, main_event)->off_cpu;
    for (int event = 0; event < (int)hotspots->events->len; event++) {
        gboolean off_cpu = tally_of(hotspots, event)->off_cpu;
        if (event == main_event || detailed == MAX_DETAILED_EVENTS)
            continue;
        detailed += add_event(hotspots, event, FALSE, off_cpu && !drew_waits);
        drew_waits |= off_cpu;
    }
}

/* Files with equal counts are taken to be forms of one recording. */
static void report_unused(const Analysis *analysis, const Profile *used) {
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++)
        if (source->profile && profile_sample_count(source->profile) != profile_sample_count(used))
            source_add_issue(source, ISSUE_UNSUPPORTED,
                             "hotspots takes one recording a run, and took %s", used->source->path);
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Profile *profile = store_main_profile(analysis->store);
    if (!profile)
        return TRUE;
    report_unused(analysis, profile);
    if (profile->untimed)
        analysis_report_untrimmed(analysis, profile->source, "the profile");
    Hotspots hotspots = hotspots_of(analysis, profile);
    measure_totals(&hotspots);
    int event = profile_main_event(profile);
    if (tally_of(&hotspots, event)->weight > 0)
        add_function_metrics(&hotspots, event, costs_of(&hotspots, event));
    return TRUE;
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Profile *profile = store_main_profile(analysis->store);
    if (!profile)
        return TRUE;

    g_autoptr(Table) functions = new_table(analysis, NULL, "Hot functions", "function", TRUE);
    table_add_column(functions, "library", COLUMN_TEXT, "");
    g_autoptr(Table) libraries = new_table(analysis, "libraries", "Hot libraries", "library", TRUE);
    g_autoptr(Table) threads = new_table(analysis, "threads", "Hot threads", "thread", FALSE);
    Hotspots hotspots = hotspots_of(analysis, profile);
    hotspots.functions = functions;
    hotspots.libraries = libraries;
    hotspots.threads = threads;
    add_totals(&hotspots);
    add_events(&hotspots);
    return TRUE;
}

const Module hotspots_module = {
    .name = "hotspots",
    .summary = "Self and total cost by function, library and thread, and a flame graph",
    .needs = "stack samples from simpleperf, perf, hiperf, Perfetto or Instruments, or a "
             "`simpleperf report` table",
    .metrics = metrics,
    .measure = measure,
    .present = present,
};
