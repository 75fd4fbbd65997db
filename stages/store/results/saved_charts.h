/* Charts as rows of capture.db, so that any report can be drawn again from that file alone. */
#pragma once

#include "charts/chart.h"
#include "stages/store/db/database.h"

void chart_save(Database *database, const Chart *chart);
/* An array of Chart *, in the order saved. */
GPtrArray *charts_load(Database *database);
