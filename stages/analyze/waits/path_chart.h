/* A critical path as a timeline: a lane for each thread on it, with its own states and slices. */
#pragma once

#include "stages/analyze/waits/critical_path.h"

/* `path` is PathSegment that tile a stretch; an empty one gives NULL. x is in ms from its start. */
Chart *path_chart(Analysis *analysis, const Source *source, const GArray *path, const char *name,
                  const char *title);
/* Draws a line across the lanes, such as a deadline, if it lies on the path. */
void path_chart_mark(Chart *chart, const GArray *path, gint64 ts_ns, const char *label);
