/* What a job found, picked and grouped for the summaries and the mail. Its texts are users' own:
 * each writer escapes them. */
#pragma once

#include "stages/report/job/grid.h"
#include "stages/report/job/story.h"

#define GAPS_HEADING "Missing or damaged"

/* Each report opens with the stories' sentences, the gaps and the grid, in that order. */
typedef struct {
    const JobResult *job;
    GPtrArray *stories; /* Story *, the failures before the suspects */
    GPtrArray *gaps;    /* char *: prose for each thing that is missing or damaged */
    Grid *grid;
    GArray *failed_runs; /* KeyValue: a run of a judged build, and why it failed */
    GPtrArray *lacking;  /* const char *: each failed run, and each series that lacks data */
    GStringChunk *texts;
    const char *unread; /* the line "Not read", of the judged runs; can be NULL */
} Findings;

Findings *findings_new(const JobResult *job);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)
