/* Finds the slices that a trim names. One pass over a source's slices serves all the phases. */
#pragma once

#include "stages/analyze/analysis.h"

/* Ordered, disjoint Intervals: the time in the slices whose name matches `pattern` and not
 * `except`. Either can be NULL. An instant gives an interval of no length; a slice with no end
 * gives none. */
GArray *marker_slices(Analysis *analysis, const Source *source, const char *pattern,
                      const char *except);
