/* The series in a tree of runs, each by its newest build. */
#pragma once

#include "pipeline/discovery/plan.h"
#include "stages/judge/history.h"

typedef struct {
    const char *labels[SERIES_LABELS]; /* NULL where it has none */
    const PlannedRun *run;             /* one of that build's */
    guint repeats;
} NewestRun;

/* An array of NewestRun, without the series that have stopped. */
GArray *newest_runs_find(const Plan *plan);

/* The builds (const char *), oldest capture first, if they are commit hashes that nothing else puts
 * in order; else none. */
GPtrArray *unordered_builds_find(const Plan *plan);
