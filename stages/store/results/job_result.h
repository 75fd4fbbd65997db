/* What a whole `sppipe run` did, for the summaries. */
#pragma once

#include "stages/store/results/verdicts.h"

typedef enum {
    JOB_PASS,
    JOB_FAIL,
    JOB_INCOMPLETE,
    JOB_UNREPORTED, /* only in the history: its mail failed, so the next job has news either way */
} JobStatus;

typedef struct {
    const char *name;
    const char *folder; /* the output folder */
    JobStatus status;
    GPtrArray *runs;          /* RunEntry *, in natural order of their names */
    GArray *skipped;          /* KeyValue: a path that was not read, and why */
    const Verdicts *verdicts; /* never NULL; without checks in the config, it has none */
    /* Of the last job on this history; JOB_PASS when there was none, or a check newly fails. */
    JobStatus previous_status;
} JobResult;

static inline const char *job_status_name(JobStatus status) {
    static const char *const names[] = {"pass", "fail", "incomplete", "unreported"};
    return names[status];
}
