/* Builds and reads a CHART_TIMELINE: a lane for each thread, with its states and its slices.
 *
 * The lanes are the chart's categories. Its series, one for each state, hold the time that the
 * path spends in each lane, which is what a workbook draws. */
#pragma once

#include "charts/chart.h"

enum { TIMELINE_STATES = BLOCK_UNKNOWN + 1, TIMELINE_SLICE_ROWS = 6 };

/* Its x runs from 0 to `length_ms`. */
Chart *timeline_new(const char *name, const char *title, const char *x_label, double length_ms);
/* Between a lane's name and what it belongs to, such as a thread and its process. */
#define LANE_OF " · "

/* Returns the lane's index. */
guint timeline_add_lane(Chart *chart, const char *name);
/* Copies the label. Blocks on the path come in time order. */
void timeline_add(Chart *chart, TimelineBlock block);

/* Whether it lies in a lane and a row that the chart has, which a stored one need not. */
gboolean timeline_block_fits(const Chart *chart, const TimelineBlock *block);
/* How many rows of slices the lane has. */
guint timeline_slice_rows(const Chart *chart, guint lane);
