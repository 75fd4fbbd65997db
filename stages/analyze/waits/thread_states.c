/* thread_states: how long each thread waited, and how soon it ran once it was woken. */
#include "base/parallel.h"
#include "stages/analyze/cpu/load_grid.h"
#include "stages/analyze/cpu/usage.h"
#include "stages/analyze/ranking_chart.h"
#include "stages/analyze/waits/state_tally.h"
#include "stages/analyze/waits/waits.h"

enum { RUNNABLE, IO, BLOCKED, SLEEPING, WAKEUPS, P50, P95, P99, LONGEST, FIGURES };

#define THREAD_METRIC(name, unit, better, help, ...)                                               \
    { name, unit, better, OVERALL_NONE, "process/thread", help, __VA_ARGS__ }
#define AS_TOTAL .role = {.growth = GROWTH_TOTAL, .absence = ABSENCE_ZERO}

static const MetricInfo metrics[FIGURES + 1] = {
    THREAD_METRIC("thread_state.runnable", "ms", BETTER_LOWER, "Time waiting for a CPU", AS_TOTAL),
    THREAD_METRIC("thread_state.io", "ms", BETTER_LOWER, "Time waiting for I/O", AS_TOTAL),
    THREAD_METRIC("thread_state.blocked", "ms", BETTER_LOWER, "Time in other uninterruptible sleep",
                  AS_TOTAL),
    THREAD_METRIC("thread_state.sleeping", "ms", BETTER_NEITHER, "Time asleep", AS_TOTAL),
    THREAD_METRIC("wakeup.count", "", BETTER_LOWER, "Times that it was woken, and ran", AS_TOTAL),
    THREAD_METRIC("wakeup.p50", "ms", BETTER_LOWER, "Median time from a wake-up to running"),
    THREAD_METRIC("wakeup.p95", "ms", BETTER_LOWER, "95th percentile of that time"),
    THREAD_METRIC("wakeup.p99", "ms", BETTER_LOWER, "99th percentile of that time"),
    THREAD_METRIC("wakeup.max", "ms", BETTER_LOWER, "The longest such time"),
    {0},
};

/* The threads of one name. */
typedef struct {
    const Consumer *consumer;
    double figures[FIGURES];
} Waiter;

DEFINE_CACHE(GArray, cached_waiters, g_array_unref)

/* "process/thread" -> an array of ThreadId. */
static GHashTable *threads_by_scope(Analysis *analysis, const StateLog *log) {
    GHashTable *scopes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (ThreadId id = 0; id < (ThreadId)log->threads->len; id++) {
        if (!state_log_of(log, id))
            continue;
        g_autofree char *scope = thread_scope(analysis, id);
        GArray *threads = g_hash_table_lookup(scopes, scope);
        if (!threads)
            g_hash_table_insert(scopes, g_steal_pointer(&scope),
                                threads = g_array_new(FALSE, FALSE, sizeof(ThreadId)));
        g_array_append_val(threads, id);
    }
    return scopes;
}

static Waiter waiter_of(const Consumer *consumer, const StateLog *log, const StateTally *tally) {
    Waiter waiter = {consumer, .figures[WAKEUPS] = (double)tally->wakeups};
    for (int figure = RUNNABLE; figure <= SLEEPING; figure++)
        waiter.figures[figure] = tally->ns[THREAD_STATE_RUNNABLE + figure] / NS_PER_MS;
    for (int figure = P50; figure <= LONGEST; figure++)
        waiter.figures[figure] = tally->latency_ns[figure - P50] / NS_PER_MS;
    if (!log->tells_io)
        waiter.figures[IO] = NAN;
    return waiter;
}

static gboolean is_kept(Analysis *analysis, const Consumer *thread, int figure) {
    return analysis_checks(analysis, "thread_load.", thread->name, NULL) ||
           analysis_keeps(analysis, metrics[figure].name, thread->name, thread->rank);
}

/* The threads of one name that are to be counted. */
typedef struct {
    const Consumer *consumer;
    const GArray *threads;
    gboolean keeps_states;
    gboolean keeps_wakeups;
    StateTally tally;
} Chosen;

typedef struct {
    const Analysis *analysis;
    const StateLog *log;
    const Span *span;
    GArray *chosen;
} Counting;

static GArray *choose(Analysis *analysis, const Usage *usage, GHashTable *scopes) {
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Chosen));
    for (guint rank = 0; rank < usage->threads->len; rank++) {
        const Consumer *thread = usage->threads->pdata[rank];
        Chosen chosen = {thread, g_hash_table_lookup(scopes, thread->name)};
        chosen.keeps_states = is_kept(analysis, thread, RUNNABLE);
        chosen.keeps_wakeups = is_kept(analysis, thread, WAKEUPS);
        if (chosen.threads &&
            (chosen.keeps_states || chosen.keeps_wakeups || analysis->phase == analysis->whole))
            g_array_append_val(all, chosen);
    }
    return all;
}

static void count_states(guint index, gpointer data) {
    const Counting *counting = data;
    Chosen *chosen = &g_array_index(counting->chosen, Chosen, index);
    chosen->tally = state_tally(counting->analysis, counting->log, counting->span, chosen->threads);
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    const StateLog *log = state_log_get(analysis, scheduler_source(analysis, NULL));
    if (!log)
        return TRUE;
    const Usage *usage = usage_get(analysis, NULL);
    GArray *waiters = cached_waiters_keep(analysis->phase->cache, CACHE_ONLY,
                                          g_array_new(FALSE, FALSE, sizeof(Waiter)));
    g_autoptr(GHashTable) scopes = threads_by_scope(analysis, log);
    g_autoptr(GArray) all = choose(analysis, usage, scopes);
    parallel_for(all->len, count_states, &(Counting){analysis, log, usage->span, all});
    for (guint i = 0; i < all->len; i++) {
        const Chosen *chosen = &g_array_index(all, Chosen, i);
        const Consumer *thread = chosen->consumer;
        Waiter waiter = waiter_of(thread, log, &chosen->tally);
        g_array_append_val(waiters, waiter);
        for (int figure = 0; figure < FIGURES; figure++)
            if (figure < WAKEUPS ? chosen->keeps_states : chosen->keeps_wakeups)
                analysis_add_metric(
                    analysis, log->source, metrics[figure].name, thread->name,
                    waiter.figures[figure], MIN(usage->coverage, chosen->tally.coverage),
                    .caveat = figure == BLOCKED && !log->tells_io
                                  ? "includes I/O, as sched_blocked_reason is missing"
                                  : NULL);
    }
    return scratch_check(analysis->store->scratch, error);
}

static void add_table(Analysis *analysis, const GArray *waiters) {
    static const Column columns[] = {{"process", COLUMN_TEXT},
                                     {"thread", COLUMN_TEXT},
                                     {"running", COLUMN_REAL, "ms"},
                                     {"runnable", COLUMN_REAL, "ms"},
                                     {"io", COLUMN_REAL, "ms"},
                                     {"blocked", COLUMN_REAL, "ms"},
                                     {"sleeping", COLUMN_REAL, "ms"},
                                     {"wakeups", COLUMN_INT},
                                     {"wakeup_p50", COLUMN_REAL, "ms"},
                                     {"wakeup_p95", COLUMN_REAL, "ms"},
                                     {"wakeup_p99", COLUMN_REAL, "ms"},
                                     {"wakeup_max", COLUMN_REAL, "ms"},
                                     {0}};
    g_autoptr(Table) table =
        analysis_new_table(analysis, NULL, "Thread states and wake-up latency", TABLE_RANKED);
    table_add_columns(table, columns);
    for (guint i = 0; i < waiters->len; i++) {
        const Waiter *waiter = &g_array_index(waiters, Waiter, i);
        table_put_text(table, waiter->consumer->process);
        table_put_text(table, waiter->consumer->thread);
        table_put_real(table, waiter->consumer->time_ns / NS_PER_MS);
        for (int figure = 0; figure < FIGURES; figure++)
            if (figure == WAKEUPS)
                table_put_int(table, (gint64)waiter->figures[figure]);
            else
                table_put_real(table, waiter->figures[figure]);
    }
}

static void add_charts(Analysis *analysis, const GArray *waiters) {
    static const char *const titles[] = {[THREAD_STATE_RUNNING] = "Running",
                                         [THREAD_STATE_RUNNABLE] = "Waiting for a CPU",
                                         [THREAD_STATE_IO] = "Waiting for I/O",
                                         [THREAD_STATE_BLOCKED] = "Blocked in the kernel"};
    Chart *states =
        ranking_chart_new("thread_states", "Running and waiting, for the busiest threads",
                          "Time awake", "ms", waiters->len);
    states->kind = CHART_STACKED_BARS;
    for (ThreadState state = THREAD_STATE_RUNNING; state < THREAD_STATE_SLEEPING; state++)
        chart_new_series(states, titles[state], SERIES_LINE);
    Chart *latency = ranking_chart_new("wakeup_latency", "Wake-up latency of the busiest threads",
                                       "From a wake-up to running", "ms", waiters->len);
    chart_new_series(latency, "Median", SERIES_LINE);
    chart_new_series(latency, "95th percentile", SERIES_LINE);
    for (guint i = 0; i < waiters->len; i++) {
        const Waiter *waiter = &g_array_index(waiters, Waiter, i);
        const double *figures = waiter->figures;
        ranking_chart_add(states, waiter->consumer->name,
                          (double[]){waiter->consumer->time_ns / NS_PER_MS, figures[RUNNABLE],
                                     figures[IO], figures[BLOCKED]});
        ranking_chart_add(latency, waiter->consumer->name, figures + P50);
    }
    analysis_add_chart(analysis, states);
    analysis_add_chart(analysis, latency);
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Source *source = scheduler_source(analysis, NULL);
    const GArray *waiters = cached_waiters_find(analysis->phase->cache, CACHE_ONLY);
    /* Instruments' traces have switches, and no such events to turn on. */
    if (source && !waiters && source->events->len)
        store_set_property(analysis->store, "thread states", "not known; " WAITS_ADVICE);
    if (waiters && waiters->len) {
        add_table(analysis, waiters);
        add_charts(analysis, waiters);
    }
    return TRUE;
}

const Module thread_states_module = {
    .name = "thread_states",
    .summary = "Time that each thread was runnable, blocked or asleep, and its wake-up latency",
    .needs = "sched_switch and sched_waking events, and sched_blocked_reason for I/O",
    .metrics = metrics,
    .measure = measure,
    .present = present,
};
