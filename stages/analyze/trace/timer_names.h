/* A timer's name is its slices' name without the ids that Android puts into it. */
#pragma once

#include "stages/analyze/analysis.h"

/* A timer has the NameId that its name has in the store, or else one past all those. */
typedef struct {
    const Names *stored;
    Names *others;    /* the store's are read-only by now */
    NameId *of_slice; /* by the slice's NameId */
} TimerNames;

/* As names_text() and names_bound(). */
const char *timer_names_text(const TimerNames *timers, NameId timer);
guint timer_names_bound(const TimerNames *timers);

/* The analysis keeps them. */
const TimerNames *timer_names_get(Analysis *analysis);
/* The slices' own names, ids and all, for the timers that checks name that way; NAME_NONE for any
 * other slice. NULL when no check does. */
const TimerNames *timer_names_with_ids(Analysis *analysis);

/* Whether it stands for a whole frame of a window. */
gboolean timer_is_frame(const char *name);
