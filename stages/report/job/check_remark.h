/* What to know about the value that a check judged. */
#pragma once

#include "stages/store/results/job_result.h"

/* The first of its runs that the job has, or NULL. */
RunResult *check_load_run(const JobResult *job, const Check *check);
/* metric_remark() of its metric in that run; else empty. */
char *check_remark(const JobResult *job, const Check *check);
