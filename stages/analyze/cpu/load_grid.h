/* The load of each CPU over time, from the scheduler or from /proc/stat samples. */
#pragma once

#include "stages/analyze/cpu/grid.h"

/* What a load module is held to; its `variant`. NULL takes the most exact source. */
typedef struct {
    gboolean ticks_only;
    const char *format;
} LoadVariant;

/* The run's longest source with scheduler switches, of that format if one is given; or NULL. */
const Source *scheduler_source(Analysis *analysis, const char *format);

/* Sets `grid`, which the running phase keeps, or NULL when there is no data. Under `for_chart` the
 * windows are those of analysis_chart_window_ns(). */
gboolean load_grid_get(Analysis *analysis, const LoadVariant *variant, gboolean for_chart,
                       const CpuGrid **grid, GError **error);
