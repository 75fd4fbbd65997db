/* Loads a job's runs in order, a few ahead on other threads: opening a database is most of what a
 * summary costs. Memory does not grow with the number of runs. */
#pragma once

#include "stages/store/results/run_result.h"

typedef struct RunReader RunReader;

/* `entries` are RunEntry *. */
RunReader *run_reader_new(const GPtrArray *entries);
void run_reader_free(RunReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunReader, run_reader_free)

/* The next entry's result, which the caller frees. Call it at most once for each entry. */
RunResult *run_reader_next(RunReader *reader);
