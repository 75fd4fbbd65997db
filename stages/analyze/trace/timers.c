/* timers: count, total, self time and percentiles of the slices of each name. */
#include <math.h>

#include "base/order.h"
#include "stages/analyze/trace/timer_chart.h"

enum { COUNT, TOTAL, SELF, LONGEST = 6, FIGURES };

static const MetricInfo metrics[FIGURES + 1] = {
    {"timer.count", "", BETTER_LOWER, OVERALL_NONE, "name", "Finished slices of that name",
     .role = {.growth = GROWTH_TOTAL,
              .absence = ABSENCE_ZERO_IF_KNOWN,
              .startup_scopes = "launching*"}},
    {"timer.total", "ms", BETTER_LOWER, OVERALL_NONE, "name", "Their time; recursion counts once",
     .role = {.growth = GROWTH_TOTAL, .startup_scopes = "launching*"}},
    {"timer.self", "ms", BETTER_LOWER, OVERALL_NONE, "name", "Their time outside their children",
     .role = {.growth = GROWTH_TOTAL,
              .startup_scopes = "launching*",
              .cause = CAUSE_TIME,
              .evidence = EVIDENCE_TIME}},
    {"timer.p50", "ms", BETTER_LOWER, OVERALL_NONE, "name", "Median time of one slice",
     .role = {.startup_scopes = "launching*"}},
    {"timer.p95", "ms", BETTER_LOWER, OVERALL_NONE, "name", "95th percentile of that time",
     .role = {.startup_scopes = "launching*"}},
    {"timer.p99", "ms", BETTER_LOWER, OVERALL_NONE, "name", "99th percentile of that time",
     .role = {.startup_scopes = "launching*"}},
    {"timer.max", "ms", BETTER_LOWER, OVERALL_NONE, "name", "The longest slice, or hang",
     .role = {.startup_scopes = "launching*"}},
};

static double figure_of(const Timer *timer, int figure) {
    const double times_ns[] = {timer->total_ns,          timer->self_ns,
                               timer->percentiles_ns[0], timer->percentiles_ns[1],
                               timer->percentiles_ns[2], timer->longest_ns};
    return figure == COUNT ? (double)timer->count : times_ns[figure - TOTAL] / NS_PER_MS;
}

static int most_first(gconstpointer a, gconstpointer b, gpointer figure) {
    const Timer *first = *(Timer *const *)a;
    const Timer *second = *(Timer *const *)b;
    int order = ORDER(fmax(figure_of(second, GPOINTER_TO_INT(figure)), -1),
                      fmax(figure_of(first, GPOINTER_TO_INT(figure)), -1));
    order = order ? order : strcmp(first->name, second->name);
    return order ? order : g_strcmp0(first->thread, second->thread);
}

static void rank_by(GPtrArray *timers, int figure) {
    g_ptr_array_sort_with_data(timers, most_first, GINT_TO_POINTER(figure));
}

static void add_table(Analysis *analysis, const GPtrArray *timers, gboolean by_thread) {
    g_autoptr(Table) table =
        analysis_new_table(analysis, by_thread ? "by_thread" : NULL,
                           by_thread ? "Timers by thread" : "Timers", TABLE_RANKED);
    table_add_column(table, "timer", COLUMN_TEXT, "");
    if (by_thread)
        table_add_column(table, "thread", COLUMN_TEXT, "");
    for (int figure = 0; figure < FIGURES; figure++)
        table_add_column(table, metrics[figure].name + strlen("timer."),
                         figure == COUNT ? COLUMN_INT : COLUMN_REAL, metrics[figure].unit);
    for (guint i = 0; i < timers->len; i++) {
        const Timer *timer = timers->pdata[i];
        table_put_text(table, timer->name);
        if (by_thread)
            table_put_text(table, timer->thread);
        table_put_int(table, timer->count);
        for (int figure = TOTAL; figure < FIGURES; figure++)
            table_put_real(table, figure_of(timer, figure));
    }
}

static char *hang_caveat(const Timer *timer) {
    if (!timer->hung_thread)
        return NULL;
    return g_strdup_printf("a hang: %s was still in it when the recording ended",
                           timer->hung_thread);
}

static void add_timer(Analysis *analysis, const Timer *timer) {
    g_autofree char *hang = hang_caveat(timer);
    for (int figure = 0; figure < FIGURES; figure++)
        analysis_add_metric(analysis, timer->source, metrics[figure].name, timer->name,
                            figure_of(timer, figure), timer->coverage,
                            .headline = hang && figure == LONGEST,
                            .owner = figure == SELF ? timer->only_thread : NULL,
                            .caveat = figure == LONGEST ? hang : NULL);
}

/* For a check whose scope names an id. */
static void add_with_ids(Analysis *analysis) {
    const TimerNames *names = timer_names_with_ids(analysis);
    g_autoptr(TimerTally) tally = names ? timer_tally_new(analysis, names) : NULL;
    for (guint i = 0; tally && i < tally->by_name->len; i++)
        add_timer(analysis, tally->by_name->pdata[i]);
}

/* Leaves the timers ranked by total time. */
static void add_metrics(Analysis *analysis, GPtrArray *timers) {
    g_autoptr(GHashTable) most_self = g_hash_table_new(NULL, NULL);
    rank_by(timers, SELF);
    for (guint rank = 0; rank < MIN(timers->len, TOP_SCOPES); rank++)
        if (!isnan(figure_of(timers->pdata[rank], SELF)))
            g_hash_table_add(most_self, timers->pdata[rank]);
    rank_by(timers, TOTAL);
    for (guint rank = 0; rank < timers->len; rank++) {
        const Timer *timer = timers->pdata[rank];
        if (g_hash_table_contains(most_self, timer) || timer->hung_thread ||
            timer_is_frame(timer->name) ||
            analysis_keeps(analysis, "timer.total", timer->name, rank))
            add_timer(analysis, timer);
    }
}

DEFINE_CACHE(TimerTally, cached_tally, timer_tally_free)

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    TimerTally *tally = cached_tally_keep(analysis->phase->cache, CACHE_ONLY,
                                          timer_tally_new(analysis, timer_names_get(analysis)));
    add_metrics(analysis, tally->by_name);
    add_with_ids(analysis);
    return scratch_check(analysis->store->scratch, error);
}

static gboolean present(Analysis *analysis, const Module *module, G_GNUC_UNUSED GError **error) {
    TimerTally *tally = cached_tally_find(analysis->phase->cache, CACHE_ONLY);
    if (!tally->by_name->len)
        return TRUE;
    add_table(analysis, tally->by_name, FALSE);
    rank_by(tally->by_thread, TOTAL);
    add_table(analysis, tally->by_thread, TRUE);
    analysis_add_chart(analysis, timer_chart(module->name, tally));
    return TRUE;
}

const Module timers_module = {
    .name = "timers",
    .summary = "Count, total, self time and percentiles of each named slice",
    .needs = "slices, such as atrace sections or Unreal timers",
    .metrics = metrics,
    .measure = measure,
    .present = present,
};
