/* One value from build to build: its level, its noise, and what counts as a change. */
#pragma once

#include "stages/judge/rules.h"

enum { FEWEST_BASELINE_BUILDS = 5, MOST_BASELINE_BUILDS = 200 };

typedef struct {
    double value;
    gboolean accepted;
    gboolean alone;      /* it does not follow from the builds before it: a pull request */
    gboolean rerecorded; /* it was suspect, and this is the value of a later recording */

    /* Set by regression_judge(), with hindsight. */
    gboolean failed;
    gboolean starts_level; /* the change from the build before was accepted, so is no noise */
} BuildPoint;

/* Sorts the values, of which there is at least one. */
double median_of(double *values, guint count);

/* How many builds the noise is taken from, for a level that is taken from `level_builds`. */
guint noise_builds(guint level_builds);
/* How far neighbouring builds differ, among those before `end`. A spike or a step hardly moves it.
 */
double noise_before(const BuildPoint *points, guint end, guint level_builds);
/* By how many times the noise each of one, two or three builds in a row must be off. */
double noise_factor(guint builds, Sensitivity sensitivity);

double threshold_at(Threshold threshold, double level);
