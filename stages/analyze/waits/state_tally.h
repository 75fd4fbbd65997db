/* How long threads spent in each state within a span, and how long their wake-ups took. */
#pragma once

#include "stages/analyze/time/span.h"
#include "stages/analyze/trace/durations.h"
#include "stages/analyze/waits/state_log.h"

typedef struct {
    double ns[THREAD_STATE_COUNT];
    double coverage; /* the share of their time that lost events did not hide */
    gint64 wakeups;
    double latency_ns[DURATION_PERCENTILES + 1]; /* and then the longest; NaN with no wake-up */
} StateTally;

/* `threads` is an array of ThreadId, whose times add up. Several can run at once. */
StateTally state_tally(const Analysis *analysis, const StateLog *log, const Span *span,
                       const GArray *threads);
