/* Shows the config's phases on charts over time. */
#pragma once

#include "charts/chart.h"
#include "stages/analyze/module.h"

/* Does nothing unless the chart is from time_chart_new(), and has no shades yet. */
void chart_shade_phases(Analysis *analysis, Chart *chart);
