/* Whether a suspect build's own trace bears it out. */
#pragma once

#include "stages/judge/timeline.h"

/* The app's work that rose in the timeline's build at `index`, as a reason; NULL when none did,
 * or when a slower, hotter or busier device may be to blame. */
const char *evidence_find(Judge *judge, const Rule *rule, const Timeline *timeline, guint index,
                          const Finding *suspicion);
