/* Benchmark tools name their traces NAME_iterNNN, and leave those of all tests in one folder. */
#pragma once

#include "pipeline/discovery/planned_run.h"

/* Gives each PlannedRun * its benchmark, and the labels of its device from Macrobenchmark's JSON.
 * Where a folder has several benchmarks, or that JSON and no scenario, each becomes a scenario:
 * there, and in every other folder that has it, so that a night which lost a file keeps its series.
 */
void benchmarks_label(const GPtrArray *runs);
