/* Picks the waits that explain a failure. When one thread is held up, so are all that wait for it,
 * and only the end of that chain is the cause. */
#pragma once

#include "stages/judge/mover.h"

/* `waits` are the Movers that grew, the most first, and `times` those of CPU time and timers;
 * `regulars` is the set of waiters that the baseline has. Leaves in `waits` the chain of the
 * largest that no CPU time explains, from its end outwards. */
void wait_causes_choose(GArray *waits, const GArray *times, GHashTable *regulars);

typedef enum { WAITS_UNNAMED, WAITS_FOLLOW, WAITS_LEAD } WaitPlace;

/* Where that chain stands beside the times that grew. */
WaitPlace wait_causes_place(const GArray *chain, const GArray *times);
