/* Horizontal bars for the first few of a ranked list. */
#pragma once

#include "charts/chart.h"

enum { RANKING_BARS = 15 };

/* `count` is the length of the whole list. */
Chart *ranking_chart_new(const char *name, const char *title, const char *label, const char *unit,
                         guint count);

/* Adds the next of the list, with a value for each of the chart's series, unless the chart is full.
 * NaN gets no bar. */
void ranking_chart_add(Chart *chart, const char *name, const double *values);
