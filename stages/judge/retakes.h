/* A suspect build that is recorded again. The repeats of one job share a night's spike, so only a
 * recording that came after the suspicion can settle it. */
#pragma once

#include "stages/judge/timeline.h"

/* Remembers the recordings on which the subject was suspect in this build. */
void retakes_await(Judge *judge, const Build *build, const Subject *subject);
/* Gives each build that has later recordings the value of those alone. */
void retakes_apply(Judge *judge, const Rule *rule, const Subject *subject, Timeline *timeline);
