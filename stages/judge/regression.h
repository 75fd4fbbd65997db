/* Finds steps and drift in one metric's values, a value for each build. Pure arithmetic;
 * docs/regressions.md gives the method. */
#pragma once

#include "stages/judge/noise.h"

/* The verdict on the last build. */
typedef struct {
    Verdict verdict;
    gboolean is_new; /* it fails, and the build before did not when that was the last */
    gboolean drifted;
    const char *confirmation;            /* why a first bad build fails under `confirm`, or NULL */
    double baseline;                     /* after drift, the level that it drifted from */
    double detectable;                   /* both are NaN without a baseline */
    guint usable;                        /* builds in the baseline */
    guint members[MOST_BASELINE_BUILDS]; /* their indexes, newest first */
} Finding;

typedef struct {
    Method method;
    const Rule *rule;
    Better better;
    double event_size; /* for a count or rate of rare events, what one of them adds; else 0 */
    /* Optional: what bears out the suspect build at `index`, or NULL. */
    const char *(*evidence)(gpointer data, guint index, const Finding *suspicion);
    gpointer data;
} Watch;

/* Lives through the builds, of which there is at least one, from oldest to newest. */
Finding regression_judge(const Watch *watch, BuildPoint *points, guint count);
