/* Finds the time that a trim's marker stands for. */
#pragma once

#include "stages/analyze/analysis.h"

/* Ordered, disjoint Intervals on the source's clock, from its own slices or else from those of
 * another source on the boot clock. NULL when there are none. The running phase keeps them. */
const GArray *analysis_marked_time(Analysis *analysis, const Source *source);
