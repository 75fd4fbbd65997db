/* One of the config's `tables` as bars. */
#pragma once

#include "charts/chart.h"
#include "stages/store/results/verdicts.h"

#define PIVOT_NAME_PREFIX "table_"

/* Stacked if each row is shares of a whole, else grouped. A large table is cut, and the chart's
 * note says so. `number` tells tables of one title apart. */
Chart *pivot_chart_new(const Pivot *pivot, guint number);
