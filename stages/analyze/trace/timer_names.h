/* A timer's name is its slices' name without the ids that Android puts into it. */
#pragma once

#include "stages/analyze/analysis.h"

typedef struct {
    Names *names;     /* the timers'; the store's are read-only by now */
    NameId *of_slice; /* by the slice's NameId */
} TimerNames;

/* The analysis keeps them. */
const TimerNames *timer_names_get(Analysis *analysis);
/* The slices' own names, ids and all, for the timers that checks name that way; NAME_NONE for any
 * other slice. NULL when no check does. */
const TimerNames *timer_names_with_ids(Analysis *analysis);

/* Whether it stands for a whole frame of a window. */
gboolean timer_is_frame(const char *name);
