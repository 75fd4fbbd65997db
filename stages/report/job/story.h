/* The checks that went bad for one cause, across metrics, devices and scenarios. */
#pragma once

#include "stages/store/results/verdicts.h"

typedef struct {
    Verdict verdict;   /* the worst: fail or suspect */
    GPtrArray *checks; /* const Check *: all of them, worst first */
    /* The same in arrays, one for each thing that was checked and the way that it went bad. The
     * first is what players feel most, and the sentence is about it. */
    GPtrArray *measures;
    const Cause *cause; /* one check's, which all of them have; can be NULL */
    char *effect;       /* prose: "Battle is 34% slower at p95 on all three devices" */
    char *sentence;     /* prose: the same, since when, and why */
} Story;

/* Story *, worst first, and still without words. */
GPtrArray *stories_find(const Verdicts *verdicts);

/* const Check *: those that the sentence is about. */
static inline const GPtrArray *story_leads(const Story *story) {
    return story->measures->pdata[0];
}

/* The worst of those. */
static inline const Check *story_lead(const Story *story) {
    return story_leads(story)->pdata[0];
}
