/* The sum of the slices of one name, on one thread or on all. */
#pragma once

#include "stages/analyze/trace/durations.h"
#include "stages/store/model/store.h"

typedef struct {
    const Source *source;
    double coverage;
} TimerOrigin;

/* The longest slice that hangs (open_slices.h). */
typedef struct {
    double dur_ns;
    const char *thread;
} TimerHang;

/* What is not known is NaN. A run can have a million of these, so what few need lies outside. */
typedef struct {
    const char *name;
    const char *thread; /* in a total: the one that had all its slices, or NULL */
    const TimerOrigin *origin;
    TimerHang *hang; /* or NULL */
    gint64 count;
    double total_ns;
    double self_ns;
    double running_ns; /* of those two, the time on a CPU, if the tally knows it */
    double self_running_ns;
    double longest_ns;
    union {
        double percentiles_ns[DURATION_PERCENTILES];
        struct {                  /* while it is being added up */
            Durations *durations; /* from the second slice on */
            gint64 first_ns;
            NameId id;
            guint open; /* slices of this name on the stack that is being walked */
        };
    };
} Timer;

/* Counts a slice. Its other times are the caller's to add. */
void timer_add_duration(Timer *timer, Scratch *scratch, gint64 dur_ns);
/* Adds a thread's to a total. Neither is finished. */
void timer_include(Timer *total, const Timer *timer, Scratch *scratch);
/* Gives it its percentiles and longest time, in place of what adding up took. */
void timer_finish(Timer *timer, Scratch *scratch);
