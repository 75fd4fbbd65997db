/* What to know about the value that a check judged. */
#pragma once

#include "stages/store/results/job_result.h"

/* metric_remark() of its metric in the first of its runs that the job has; else empty. */
char *check_remark(const JobResult *job, const Check *check);
