/* Finds steps and drift in one metric's values, a value for each build. Pure arithmetic;
 * docs/verdicts.md gives the method. */
#pragma once

#include "stages/judge/rules.h"

enum { FEWEST_BASELINE_BUILDS = 5, MOST_BASELINE_BUILDS = 200 };

/* What all the regression checks of a job share. */
typedef struct {
    guint builds;
    double tail;                           /* each test's share of the false alarms */
    double critical[MOST_BASELINE_BUILDS]; /* by degrees of freedom; 0 until needed */
} Method;

Method regression_method(guint baseline_builds, guint checks);

typedef struct {
    double value;
    gboolean accepted;
    gboolean alone;  /* it does not follow from the builds before it: a pull request */
    gboolean failed; /* set by regression_judge(), with hindsight */
} Sample;

/* The verdict on the last sample. */
typedef struct {
    Verdict verdict;
    gboolean is_new; /* it fails, and the sample before did not when that was the last */
    gboolean drifted;
    double baseline;                     /* after drift, the level that it drifted from */
    double detectable;                   /* both are NaN without a baseline */
    guint usable;                        /* builds in the baseline */
    guint members[MOST_BASELINE_BUILDS]; /* their indexes, newest first */
} Finding;

/* Lives through the samples, of which there is at least one, from oldest to newest. */
Finding regression_judge(Method *method, const Rule *rule, Better better, Sample *samples,
                         guint count);
