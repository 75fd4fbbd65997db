#include "stages/parse/dumpsys/silences.h"

#include "base/order.h"
#include "stages/parse/dumpsys/stamps.h"

static Poll *poll_at(GArray *polls, guint index) {
    return &g_array_index(polls, Poll, index);
}

/* An error has no Uptime line. Those after the last timed poll are taken to keep up its pace. */
static void time_last_polls(GArray *polls) {
    Interval timed = INTERVAL_NONE;
    guint first = G_MAXUINT;
    guint last = 0;
    for (guint i = 0; i < polls->len; i++) {
        if (poll_at(polls, i)->ts_ns == POLL_UNTIMED)
            continue;
        interval_include(&timed, poll_at(polls, i)->ts_ns);
        first = MIN(first, i);
        last = i;
    }
    if (first >= last)
        return;
    gint64 step_ns = interval_length(timed) / (last - first);
    for (guint i = last + 1; i < polls->len && !poll_at(polls, i)->answered; i++) {
        timed.end_ns = MIN(timed.end_ns + step_ns, MAX_DUMP_TIME_NS);
        poll_at(polls, i)->ts_ns = timed.end_ns;
    }
}

static int by_time(gconstpointer a, gconstpointer b) {
    return ORDER(((const Poll *)a)->ts_ns, ((const Poll *)b)->ts_ns);
}

void silences_find(GArray *polls, GArray *silences) {
    time_last_polls(polls);
    g_array_sort(polls, by_time);
    Interval silence = INTERVAL_NONE;
    guint unanswered = 0;
    for (guint i = 0; i < polls->len; i++) {
        const Poll *poll = poll_at(polls, i);
        if (poll->ts_ns == POLL_UNTIMED)
            continue;
        interval_include(&silence, poll->ts_ns);
        unanswered += !poll->answered;
        if (unanswered > 1 && (poll->answered || i + 1 == polls->len))
            g_array_append_val(silences, silence);
        if (poll->answered) {
            silence = (Interval){poll->ts_ns, poll->ts_ns};
            unanswered = 0;
        }
    }
}
