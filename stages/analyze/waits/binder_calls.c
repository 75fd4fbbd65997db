/* binder: the synchronous calls that each process made, from the transaction to its reply. */
#include <math.h>

#include "base/order.h"
#include "stages/analyze/ranking_chart.h"
#include "stages/analyze/time/span_records.h"
#include "stages/store/model/binder.h"
#include "stages/store/model/sched.h"

enum { COUNT, TIME, LONGEST, FIGURES };

static const MetricInfo metrics[FIGURES + 1] = {
    {"binder.count", "", BETTER_LOWER, OVERALL_APP, "calling process",
     "Synchronous calls that were answered",
     .role = {.growth = GROWTH_TOTAL, .absence = ABSENCE_ZERO}},
    {"binder.time", "ms", BETTER_LOWER, OVERALL_APP, "calling process",
     "Their time, from the transaction to its reply",
     .role = {.growth = GROWTH_TOTAL, .absence = ABSENCE_ZERO}},
    {"binder.max", "ms", BETTER_LOWER, OVERALL_APP, "calling process", "The longest call"},
    {0},
};

typedef struct {
    const char *caller;
    const char *server; /* "" in a caller's total */
    double figures[FIGURES];
} Calls;

typedef struct {
    const Source *source;
    GPtrArray *by_caller; /* Calls *, the longest time first */
    GPtrArray *by_pair;
} CallTally;

static void call_tally_free(CallTally *tally) {
    g_ptr_array_unref(tally->by_caller);
    g_ptr_array_unref(tally->by_pair);
    g_free(tally);
}

DEFINE_CACHE(CallTally, cached_tally, call_tally_free)

static guint calls_hash(gconstpointer data) {
    const Calls *calls = data;
    return g_str_hash(calls->caller) * 31 + g_str_hash(calls->server);
}

static int by_names(const Calls *a, const Calls *b) {
    int order = strcmp(a->caller, b->caller);
    return order ? order : strcmp(a->server, b->server);
}

static gboolean calls_equal(gconstpointer a, gconstpointer b) {
    return !by_names(a, b);
}

static int longest_first(gconstpointer a, gconstpointer b) {
    const Calls *first = *(Calls *const *)a;
    const Calls *second = *(Calls *const *)b;
    int order = ORDER(second->figures[TIME], first->figures[TIME]);
    return order ? order : by_names(first, second);
}

static void add_call(GHashTable *index, GPtrArray *list, Calls names, double ms) {
    Calls *calls = g_hash_table_lookup(index, &names);
    if (!calls) {
        g_hash_table_add(index, calls = g_memdup2(&names, sizeof names));
        g_ptr_array_add(list, calls);
    }
    calls->figures[COUNT]++;
    calls->figures[TIME] += ms;
    calls->figures[LONGEST] = MAX(calls->figures[LONGEST], ms);
}

static const char *process_of(const Analysis *analysis, const Task *task, gint64 ts_ns) {
    const Thread *thread = store_thread(analysis->store, task_thread_at(task, ts_ns));
    return analysis_process_name(analysis, thread->process);
}

/* When each of the task's unanswered calls began. */
static GArray *open_calls(GHashTable *open, const Task *task) {
    GArray *starts = g_hash_table_lookup(open, task);
    if (!starts)
        g_hash_table_insert(open, (gpointer)task,
                            starts = g_array_new(FALSE, FALSE, sizeof(gint64)));
    return starts;
}

/* Its own reply may be lost, and this one another call's. */
static gboolean spans_a_loss(const Source *source, Interval call) {
    for (guint cpu = 0; cpu < source->cpus->len; cpu++) {
        const CpuTimeline *timeline = source->cpus->pdata[cpu];
        guint next = timeline ? intervals_first_reaching(timeline->losses, call.start_ns + 1) : 0;
        if (timeline && next < timeline->losses->len &&
            g_array_index(timeline->losses, Interval, next).start_ns < call.end_ns)
            return TRUE;
    }
    return FALSE;
}

static void count_calls(Analysis *analysis, CallTally *tally) {
    const Span *span = analysis_span(analysis, tally->source);
    g_autoptr(GHashTable) index = g_hash_table_new(calls_hash, calls_equal);
    g_autoptr(GHashTable) open =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_auto(SpoolCursor) cursor = spool_cursor(source_events(tally->source, &binder_message_events));
    for (const BinderMessage *message; (message = spool_next(&cursor));) {
        if (message->kind == BINDER_CALL && message->sender)
            g_array_append_val(open_calls(open, message->sender), message->ts_ns);
        if (message->kind != BINDER_REPLY || !message->receiver || !message->sender)
            continue;
        GArray *starts = open_calls(open, message->receiver);
        if (!starts->len)
            continue;
        Interval call = {g_array_index(starts, gint64, --starts->len),
                         message->ts_ns + (gint64)fmin(message->dur_ns, (double)TIME_LIMIT_NS / 2)};
        if (!span_keeps(span, call.start_ns) || spans_a_loss(tally->source, call))
            continue;
        double ms = (double)analysis_awake_ns(analysis, tally->source, call) / NS_PER_MS;
        const char *caller = process_of(analysis, message->receiver, call.start_ns);
        const char *server = process_of(analysis, message->sender, message->ts_ns);
        add_call(index, tally->by_caller, (Calls){caller, ""}, ms);
        add_call(index, tally->by_pair, (Calls){caller, server}, ms);
    }
    g_ptr_array_sort(tally->by_caller, longest_first);
    g_ptr_array_sort(tally->by_pair, longest_first);
}

static gboolean has_process(const Analysis *analysis, const Source *source, const char *name) {
    for (guint i = 0; i < source->tasks->all->len; i++)
        if (g_str_equal(process_of(analysis, source->tasks->all->pdata[i], TIME_LIMIT_NS), name))
            return TRUE;
    return FALSE;
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Source *source = analysis_source_of_events(analysis, &binder_message_events);
    if (!source)
        return TRUE;
    CallTally *tally = cached_tally_keep(analysis->phase->cache, CACHE_ONLY, g_new(CallTally, 1));
    *tally = (CallTally){source, g_ptr_array_new_with_free_func(g_free),
                         g_ptr_array_new_with_free_func(g_free)};
    count_calls(analysis, tally);
    double coverage = analysis_recorded_share(analysis, source);
    const char *idle_app = analysis->options->app;
    for (guint rank = 0; rank < tally->by_caller->len; rank++) {
        const Calls *calls = tally->by_caller->pdata[rank];
        idle_app = g_strcmp0(calls->caller, idle_app) ? idle_app : NULL;
        if (analysis_keeps(analysis, metrics->name, calls->caller, rank))
            for (int figure = 0; figure < FIGURES; figure++)
                analysis_add_metric(analysis, source, metrics[figure].name, calls->caller,
                                    calls->figures[figure], coverage);
    }
    if (idle_app && has_process(analysis, source, idle_app))
        for (int figure = COUNT; figure <= TIME; figure++)
            analysis_add_metric(analysis, source, metrics[figure].name, idle_app, 0, coverage);
    return TRUE;
}

static void add_table(Analysis *analysis, const GPtrArray *list, gboolean by_server) {
    static const Column columns[] = {
        {"calls", COLUMN_INT}, {"time", COLUMN_REAL, "ms"}, {"max", COLUMN_REAL, "ms"}, {0}};
    g_autoptr(Table) table = analysis_new_table(
        analysis, by_server ? "by_server" : NULL,
        by_server ? "Binder calls by caller and server" : "Binder calls by caller", TABLE_RANKED);
    table_add_column(table, "caller", COLUMN_TEXT, "");
    if (by_server)
        table_add_column(table, "server", COLUMN_TEXT, "");
    table_add_columns(table, columns);
    for (guint i = 0; i < list->len; i++) {
        const Calls *calls = list->pdata[i];
        table_put_text(table, calls->caller);
        if (by_server)
            table_put_text(table, calls->server);
        table_put_int(table, (gint64)calls->figures[COUNT]);
        table_put_real(table, calls->figures[TIME]);
        table_put_real(table, calls->figures[LONGEST]);
    }
}

static gboolean present(Analysis *analysis, const Module *module, G_GNUC_UNUSED GError **error) {
    const CallTally *tally = cached_tally_find(analysis->phase->cache, CACHE_ONLY);
    if (!tally || !tally->by_caller->len)
        return TRUE;
    add_table(analysis, tally->by_caller, FALSE);
    add_table(analysis, tally->by_pair, TRUE);
    Chart *chart = ranking_chart_new(module->name, "Time in binder calls, by caller", "Time", "ms",
                                     tally->by_caller->len);
    chart_new_series(chart, "All calls", SERIES_LINE);
    chart_new_series(chart, "The longest", SERIES_LINE);
    for (guint i = 0; i < tally->by_caller->len; i++) {
        const Calls *calls = tally->by_caller->pdata[i];
        ranking_chart_add(chart, calls->caller, calls->figures + TIME);
    }
    analysis_add_chart(analysis, chart);
    return TRUE;
}

const Module binder_module = {
    .name = "binder",
    .summary = "Count and time of each process's synchronous binder calls",
    .needs = "binder_transaction and binder_transaction_received events",
    .metrics = metrics,
    .measure = measure,
    .present = present,
};
