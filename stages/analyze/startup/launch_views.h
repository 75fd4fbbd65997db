/* The tables and charts of launches, and their subjects for `sppipe explain`. */
#pragma once

#include "stages/analyze/analysis.h"

/* `launches` are Launch *, in time order, of one source, and at least one. */
void launch_views_add(Analysis *analysis, const GPtrArray *launches);
