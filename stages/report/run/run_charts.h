/* A run's PNGs: charts/NAME.png for each chart, and overview.png from those with an overview rank.
 */
#pragma once

#include "stages/report/png/chart_file.h"

typedef struct {
    GArray *files;    /* ChartFile, not written yet */
    GPtrArray *paths; /* char *: what those point at */
    GPtrArray *stack; /* Chart *: likewise */
} RunCharts;

/* Borrows the Chart * and the name. */
RunCharts *run_charts_new(const GPtrArray *charts, const char *run_name, GError **error);
void run_charts_free(RunCharts *images);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunCharts, run_charts_free)
