/* One checked value through the builds that lead up to the judged one. */
#pragma once

#include "stages/judge/context.h"
#include "stages/judge/regression.h"

typedef struct {
    GPtrArray *builds;   /* Build *, oldest first; the last is the judged one */
    int *point_of;       /* for each build: its index in `points`, or -1 */
    GArray *points;      /* BuildPoint: the values that can be compared with the judged build's */
    GPtrArray *valued;   /* Build *, one for each point */
    const char *changed; /* what set the newest incomparable value apart: "trim"; can be NULL */
} Timeline;

/* Build *: those that the candidate's is judged against, oldest first, and then its own. */
GPtrArray *timeline_builds(const Candidate *candidate);
/* Only values that compare with `shape` count. */
Timeline timeline_load(Judge *judge, const Candidate *candidate, const Rule *rule, Subject *subject,
                       const Shape *shape);
void timeline_clear(Timeline *timeline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Timeline, timeline_clear)

/* What one event adds to a metric that counts rare ones; 0 for another, or if none happened. */
double timeline_event_size(Judge *judge, const Timeline *timeline, const Rule *rule,
                           const Subject *subject);

/* Fills in the check's trend and, if it is bad, since when. The points must have been judged. */
void timeline_describe(const Timeline *timeline, Verdicts *verdicts, Check *check);

/* The reason given when the build was accepted for the metric in that phase, or NULL if it was not.
 */
const char *build_acceptance(const Build *build, const char *metric, const char *phase);
