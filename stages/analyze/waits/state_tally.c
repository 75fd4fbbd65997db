#include "stages/analyze/waits/state_tally.h"

#include <math.h>

typedef struct {
    const Analysis *analysis;
    const Source *source;
    const Span *span;
    StateTally tally;
    Durations latencies;
    double lost_ns;
} Count;

static void count_spell(Count *count, const StateChange *change, const StateChange *next,
                        gboolean is_inside) {
    Interval time = {change->ts_ns, next->ts_ns};
    gint64 ns = is_inside ? interval_length(time) : span_counted_ns(count->span, time);
    count->tally.ns[change->state] += (double)ns;
    if (change->entry == ENTERED_BY_LOSS)
        count->lost_ns += (double)ns;
    if (change->entry != ENTERED_BY_WAKEUP || next->state != THREAD_STATE_RUNNING)
        return;
    if (!is_inside &&
        (time.start_ns < count->span->whole.start_ns || !span_keeps(count->span, time.start_ns)))
        return;
    durations_add(&count->latencies, count->analysis->store->scratch,
                  is_inside ? ns : analysis_awake_ns(count->analysis, count->source, time));
}

static void count_thread(Count *count, const Spool *changes) {
    const GArray *parts = count->span->parts;
    g_auto(SpoolCursor) cursor = spool_cursor(changes);
    spool_seek(&cursor, count->span->whole.start_ns);
    StateChange change = *(const StateChange *)spool_next(&cursor);
    guint at = 0;
    for (const StateChange *next; (next = spool_next(&cursor)); change = *next) {
        while (at < parts->len && g_array_index(parts, Interval, at).end_ns < change.ts_ns)
            at++;
        if (at == parts->len)
            break;
        Interval part = g_array_index(parts, Interval, at);
        if (next->ts_ns >= part.start_ns)
            count_spell(count, &change, next,
                        change.ts_ns >= part.start_ns && next->ts_ns <= part.end_ns);
    }
}

StateTally state_tally(const Analysis *analysis, const StateLog *log, const Span *span,
                       const GArray *threads) {
    Count count = {analysis, log->source, span, .tally.latency_ns = {NAN, NAN, NAN, NAN}};
    for (guint i = 0; i < threads->len; i++)
        count_thread(&count, state_log_of(log, g_array_index(threads, ThreadId, i)));
    count.tally.coverage = 1 - count.lost_ns / threads->len / (double)count.span->counted_ns;
    count.tally.wakeups = count.latencies.count;
    if (count.latencies.count) {
        gint64 percentiles_ns[DURATION_PERCENTILES];
        durations_percentiles(&count.latencies, analysis->store->scratch, percentiles_ns);
        for (int i = 0; i < DURATION_PERCENTILES; i++)
            count.tally.latency_ns[i] = (double)percentiles_ns[i];
        count.tally.latency_ns[DURATION_PERCENTILES] = (double)count.latencies.longest_ns;
    }
    durations_clear(&count.latencies);
    return count.tally;
}
