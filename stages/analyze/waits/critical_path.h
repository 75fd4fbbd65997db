/* The critical path of a stretch of one thread gives each instant to one thread and state. Where
 * the thread slept and another woke it, that one's own path takes the sleep's place, and so on.
 * A wait for I/O stays, as whoever ends it only passes on the device's answer.
 *
 *     Waits *waits = waits_get(analysis, source);
 *     g_autoptr(GArray) path = critical_path(waits, thread, frame);
 *     g_autoptr(PathSum) sum = path_sum_new();    (path_sum.h)
 *     path_sum_add(sum, path);
 *     g_autofree char *sentence = path_sentence(sum);
 *
 * Stretches can be asked for in any order, and are cheapest in time order. No trim applies. */
#pragma once

#include "stages/analyze/waits/waits.h"

#define DETAIL_SUSPEND "suspend"    /* of a sleep that is the whole device's */
#define REASON_BINDER "binder call" /* in place of the slice that made it */

/* Its texts last as long as the analysis, and equal texts are one address. */
typedef struct {
    Interval time;
    ThreadId thread;
    const char *label; /* "process/thread" */
    ThreadState state;
    /* Running: the slice. Runnable: the thread that held the CPU. Io and blocked: the kernel
     * function. Sleeping: as `slice`. Never NULL, and "" when there is none. */
    const char *detail;
    const char *slice; /* the thread's innermost, without the platform's ids; or "" */

    int depth;           /* 0 on the thread that was asked for, 1 on one that it waited for... */
    const char *waiter;  /* the label of the one at depth 0 */
    const char *awaited; /* the label of the one at depth 1; "" at depth 0 */
    const char *reason;  /* the slice or kernel function in which depth 0 waited for it; or "" */

    int cpu;             /* that it ran on or waited for; else -1 */
    const char *cluster; /* of that CPU, or "" */
    double freq_khz;     /* the mean while it ran; else NaN */
} PathSegment;

/* PathSegment, in time order. They tile the stretch. */
GArray *critical_path(Waits *waits, ThreadId thread, Interval stretch);
/* The same of the thread's own states, without following its wakers. */
GArray *thread_segments(Waits *waits, ThreadId thread, Interval stretch);

typedef struct {
    gint64 ns[THREAD_STATE_COUNT];
} StateTimes;

/* The thread's own states, which add up to the stretch. */
StateTimes thread_state_times(Waits *waits, ThreadId thread, Interval stretch);
