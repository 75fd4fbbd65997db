/* Benchmark tools name their traces NAME_iterNNN, and leave those of all tests in one folder. */
#pragma once

#include "stages/store/results/run_result.h"

/* "Scroll" for the recordings of a run of Scroll_iter000.perfetto-trace, or NULL. */
char *benchmark_name(const GPtrArray *recordings);

/* Where a folder has several such names, each becomes a scenario: there, and in every other folder
 * that has it, so that a night which lost one keeps its series. `names` has one, or NULL, for each
 * RunEntry *. */
void benchmarks_tell_apart(const GPtrArray *entries, const GPtrArray *names);
