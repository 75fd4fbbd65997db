/* A clock that goes only while one thread is on a CPU, within a trim. */
#pragma once

#include "stages/analyze/time/span.h"
#include "stages/analyze/waits/state_log.h"

typedef struct {
    const Span *span;
    SpoolCursor changes;
    gboolean is_running;
    gint64 read_at_ns;
    gint64 ran_ns;
} RunningClock;

/* With NULL for the thread's states, it stands at 0. */
static inline RunningClock running_clock_start(const Span *span, const Spool *states) {
    return (RunningClock){span, spool_cursor(states), .read_at_ns = -TIME_LIMIT_NS};
}

static inline void running_clock_clear(RunningClock *clock) {
    spool_cursor_clear(&clock->changes);
}

static inline void running_clock_advance(RunningClock *clock, gint64 ts_ns) {
    if (clock->is_running && ts_ns > clock->read_at_ns)
        clock->ran_ns += span_kept_ns(clock->span, (Interval){clock->read_at_ns, ts_ns});
    clock->read_at_ns = MAX(clock->read_at_ns, ts_ns);
}

/* It never goes back: an earlier time than the last gives the same reading. */
static inline gint64 running_clock_read(RunningClock *clock, gint64 ts_ns) {
    for (const StateChange *next; (next = spool_peek(&clock->changes)) && next->ts_ns <= ts_ns;) {
        running_clock_advance(clock, next->ts_ns);
        clock->is_running = next->state == THREAD_STATE_RUNNING;
        spool_next(&clock->changes);
    }
    running_clock_advance(clock, ts_ns);
    return clock->ran_ns;
}
