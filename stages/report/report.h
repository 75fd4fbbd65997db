/* The report stage. Its writers render declared tables and charts, and know no module by name.
 * Each file appears whole or not at all, and the same input gives the same bytes. */
#pragma once

#include <stdio.h>

#include "stages/store/results/job_result.h"

gboolean report_run_workbook(Database *database, const RunResult *run, const GPtrArray *charts,
                             const char *path, GError **error);

/* The verdicts, a short table of the runs, and a last line with the outcome. */
void report_summary_text(const JobResult *job, FILE *stream);
/* Only the checks that failed or had no data, and the outcome. Nothing when there are none. */
void report_failures_text(const JobResult *job, FILE *stream);
