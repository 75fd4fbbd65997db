/* Adds up a run's slices by name, and by name and thread. */
#pragma once

#include "stages/analyze/trace/durations.h"
#include "stages/analyze/trace/timer_names.h"

/* What is not known is NaN. */
typedef struct {
    const char *name;
    const char *thread; /* NULL in a total over all threads */
    const Source *source;
    double coverage;
    gint64 count;
    double total_ns;
    double self_ns;
    double running_ns; /* of those two, the time on a CPU, if the tally knows it */
    double self_running_ns;
    double percentiles_ns[DURATION_PERCENTILES];
    double longest_ns;
    double hang_ns; /* of the longest slice that hangs (open_slices.h), or 0 */
    const char *hung_thread;
    const char *only_thread; /* in a total: the thread that had all its slices, or NULL */

    Durations durations;
    guint open; /* slices of this name on the stack that is being walked */
} Timer;

typedef struct {
    GPtrArray *by_name;   /* Timer * */
    GPtrArray *by_thread; /* Timer *; threads of one name add up */
    Names *threads;
    gboolean knows_running; /* for every source that has timers; never in a named phase */
} TimerTally;

/* A name that several sources have counts only in the first, as they may hold the same slices. */
TimerTally *timer_tally_new(Analysis *analysis, const TimerNames *names);
void timer_tally_free(TimerTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TimerTally, timer_tally_free)
