/* CPU load from /proc/stat samples. The intervals between samples are the windows. */
#pragma once

#include "stages/analyze/cpu/grid.h"

/* Sets `grid`, which the running phase keeps, or NULL when no source has two samples. */
gboolean tick_load_get(Analysis *analysis, const CpuGrid **grid, GError **error);
