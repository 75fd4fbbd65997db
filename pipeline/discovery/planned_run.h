/* One run of a plan, before it is done. */
#pragma once

#include "pipeline/discovery/file_memo.h"
#include "stages/store/results/run_result.h"

typedef struct {
    RunEntry *entry;       /* filled in further as the run is done */
    GPtrArray *recordings; /* each a GPtrArray of the CaptureFile * that make one source */
    GPtrArray *unreadable; /* CaptureFile * */
    char *label_problem;   /* fails the run; can be NULL */
    FileMemo *memo;        /* the walk's */
    char *benchmark;       /* "Scroll" for a run of Scroll_iter000.perfetto-trace; else NULL */
    GPtrArray *traced_benchmarks; /* char *: that of each run with the same JSON; can be NULL */
} PlannedRun;
