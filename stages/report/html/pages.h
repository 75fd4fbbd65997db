/* The interactive pages. Each is one file that needs no server and can make no request. It appears
 * whole or not at all, and the same input gives the same bytes. */
#pragma once

#include "charts/chart.h"
#include "stages/store/results/run_result.h"

/* A run's issues, key numbers, declared tables, charts (Chart *) and IR graphs. */
gboolean report_run_page(Database *database, const RunResult *run, const GPtrArray *charts,
                         const char *path, GError **error);

/* One chart alone. `caption` says what it is of, and can be NULL. */
gboolean report_chart_page(const Chart *chart, const char *caption, const char *path,
                           GError **error);
