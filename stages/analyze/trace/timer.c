#include "stages/analyze/trace/timer.h"

#include <math.h>

/* Makes them if the timer has none yet. */
static Durations *durations_of(Timer *timer, Scratch *scratch) {
    if (!timer->durations) {
        timer->durations = g_new0(Durations, 1);
        if (timer->count)
            durations_add(timer->durations, scratch, timer->first_ns);
    }
    return timer->durations;
}

void timer_add_duration(Timer *timer, Scratch *scratch, gint64 dur_ns) {
    if (timer->count)
        durations_add(durations_of(timer, scratch), scratch, dur_ns);
    else
        timer->first_ns = dur_ns;
    timer->count++;
}

static double hang_ns(const Timer *timer) {
    return timer->hang ? timer->hang->dur_ns : 0;
}

void timer_finish(Timer *timer, Scratch *scratch) {
    g_autofree Durations *durations = timer->durations;
    gint64 longest_ns = durations ? durations->longest_ns : timer->first_ns;
    gint64 percentiles_ns[DURATION_PERCENTILES] = {longest_ns, longest_ns, longest_ns};
    if (durations) {
        durations_percentiles(durations, scratch, percentiles_ns);
        durations_clear(durations);
    }
    for (int i = 0; i < DURATION_PERCENTILES; i++)
        timer->percentiles_ns[i] = timer->count ? (double)percentiles_ns[i] : NAN;
    timer->longest_ns = MAX((double)longest_ns, hang_ns(timer));
    if (!timer->count)
        timer->total_ns = timer->self_ns = NAN;
}

void timer_include(Timer *total, const Timer *timer, Scratch *scratch) {
    if (timer->count)
        total->thread = total->count ? NULL : timer->thread;
    if (timer->durations) {
        durations_include(durations_of(total, scratch), scratch, timer->durations);
        total->count += timer->count;
    } else if (timer->count) {
        timer_add_duration(total, scratch, timer->first_ns);
    }
    total->total_ns += timer->total_ns;
    total->self_ns += timer->self_ns;
    total->running_ns += timer->running_ns;
    total->self_running_ns += timer->self_running_ns;
    if (hang_ns(timer) > hang_ns(total))
        total->hang = timer->hang;
}
