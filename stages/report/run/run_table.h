/* The terminal's table of runs and their key numbers, with their data issues under it. */
#pragma once

#include <stdio.h>

#include "stages/store/results/job_result.h"

/* A job with checks shows the runs that they rest on, and those with issues. */
void run_table_print(const JobResult *job, FILE *stream);
