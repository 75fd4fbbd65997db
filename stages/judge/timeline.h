/* One checked value through the builds that lead up to the judged one. */
#pragma once

#include "stages/judge/context.h"
#include "stages/judge/regression.h"

typedef struct {
    GPtrArray *builds;   /* Build *, oldest first; the last is the judged one */
    int *sample_of;      /* for each build: its index in `samples`, or -1 */
    GArray *samples;     /* Sample: the values that can be compared with the judged build's */
    GPtrArray *sampled;  /* Build *, one for each sample */
    const char *changed; /* what set the newest incomparable value apart: "trim"; can be NULL */
} Timeline;

/* Only values that compare with `shape` count. */
Timeline timeline_load(Judge *judge, const Candidate *candidate, const Rule *rule, Subject *subject,
                       const Shape *shape);
void timeline_clear(Timeline *timeline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Timeline, timeline_clear)

/* Fills in the check's trend and, for a failure, since when. The samples must have been judged. */
void timeline_describe(const Timeline *timeline, Verdicts *verdicts, Check *check);

/* The reason given when the build was accepted for the metric, or NULL if it was not. */
const char *build_acceptance(const Build *build, const char *metric);
