/* Where the summaries find the runs' own reports. */
#pragma once

#include "stages/store/results/job_result.h"

typedef struct RunLinks RunLinks;

/* To the files of that name: "report.html" or "report.xlsx". */
RunLinks *run_links_new(const JobResult *job, const char *file);
void run_links_free(RunLinks *links);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunLinks, run_links_free)

/* These give a path below the output folder, or NULL when no such report is on disk. */
const char *run_links_find(RunLinks *links, const char *run);
/* Of the repeat that is typical of the check's value in that build. An earlier job may have
 * written it. */
const char *run_links_of_build(RunLinks *links, const Check *check, const char *build);
