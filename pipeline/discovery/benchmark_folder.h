/* What Macrobenchmark leaves beside its traces: one JSON for all tests, and method traces. */
#pragma once

#include "pipeline/discovery/run_folder.h"

/* Skips the folder's method traces, and the trace of the extra, slow iteration that made each. */
void benchmark_folder_skip_profiling(Walk *walk, RunFolder *folder);

/* The JSON among a run's recordings, or NULL. */
const CaptureFile *benchmark_report_in(const GPtrArray *recordings);
/* A new tree of `given`, and of the labels of the report's device that it lacks. */
GTree *benchmark_report_labels(FileMemo *memo, const CaptureFile *report, GTree *given);
