/* Adds up the time that a thread was off the CPU, by what it waited for and in which slice, under
 * names that are the same from night to night. */
#pragma once

#include "stages/analyze/waits/waits.h"

typedef struct WaitTally WaitTally;

WaitTally *wait_tally_new(Analysis *analysis, Waits *waits);
/* Accepts NULL. */
void wait_tally_free(WaitTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WaitTally, wait_tally_free)

void wait_tally_add(WaitTally *tally, ThreadId thread, Interval stretch);

/* Adds the longest waits, and any that a check names, as metrics like `measure`: in ms, divided by
 * `repeats`, with the scopes of wait_scope.h. */
void wait_tally_report(const WaitTally *tally, const char *waiter, guint repeats, Measure measure);

/* Whether the thread is one of binder's, whose names have numbers that change with each start. */
gboolean thread_name_is_binder(const char *name);
