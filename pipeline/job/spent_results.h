/* The results in an output folder of old runs whose captures are gone. */
#pragma once

#include "pipeline/discovery/plan.h"

typedef struct {
    GPtrArray *folders; /* char * */
    gint64 bytes;
    guint with_captures; /* old runs that are not among them, as the next job would do them again */
} SpentResults;

/* `old_runs` is a set of names. */
SpentResults spent_results_find(const char *output, const Plan *plan, GHashTable *old_runs);
/* Removes only the files that sppipe wrote, and the folders which that leaves empty. */
gboolean spent_results_remove(const SpentResults *results, const char *output, GError **error);
void spent_results_clear(SpentResults *results);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpentResults, spent_results_clear)
