/* What a job found, picked and grouped for the summaries and the mail. Its texts are users' own:
 * each writer escapes them. */
#pragma once

#include "stages/store/results/job_result.h"

/* The failures of one metric in one scenario and branch, across devices. Here and among the
 * suspects, a check that has a leader is listed only as its follower. */
typedef struct {
    char *title;       /* "frames.p95 in battle" */
    GPtrArray *checks; /* const Check *, worst first */
} FailureGroup;

typedef struct {
    const JobResult *job;
    GPtrArray *failures; /* FailureGroup *, worst first */
    GPtrArray *suspects; /* const Check *, worst first */
    GArray *failed_runs; /* KeyValue: a run of a judged build, and why it failed */
    GArray *missing;     /* KeyValue: a failed run or a series, and what it lacks */
    GStringChunk *texts;
    const char *unread; /* the line "Not read", of the judged runs; can be NULL */
} Findings;

Findings *findings_new(const JobResult *job);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)
