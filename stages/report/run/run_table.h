/* The terminal's table of runs and their key numbers, with their data issues under it. */
#pragma once

#include <stdio.h>

#include "stages/store/results/job_result.h"

/* RunEntry *: in a job with checks, the runs that they rest on, and tonight's with issues. */
GPtrArray *runs_of_interest(const JobResult *job);
/* Shows those. */
void run_table_print(const JobResult *job, FILE *stream);
