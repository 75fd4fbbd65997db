/* How one metric differs between the two sides of a comparison. */
#pragma once

#include "stages/store/results/metric.h"

enum { BEFORE, AFTER, SIDES };

typedef enum {
    CHANGE_BETTER,
    CHANGE_WORSE,
    CHANGE_UNDIRECTED, /* it changed, and that is neither good nor bad */
    CHANGE_UNDETECTED,
    CHANGE_UNKNOWN,
} ChangeVerdict;

/* What is not known is NaN. */
typedef struct {
    const Metric *metric;  /* of any repeat, for its name, scope, unit and direction */
    gboolean is_key;       /* a headline metric, or one of the user's own numbers */
    GArray *values[SIDES]; /* double: one for each repeat that has it */
    double median[SIDES];
    double amount; /* between the medians, in the metric's unit */
    double low;    /* its 95% interval */
    double high;
    double repeats_needed; /* on each side, to show a change of SMALL_CHANGE_PERCENT */
    ChangeVerdict verdict;
    gboolean moved; /* it has a verdict of change or, with no repeats, differs by over a little */
    const char *remark; /* can be NULL */
} Change;

enum { SMALL_CHANGE_PERCENT = 3 };

static inline const char *change_verdict_name(ChangeVerdict verdict) {
    static const char *const names[] = {"better", "worse", "changed", "same", "unknown"};
    return names[verdict];
}
