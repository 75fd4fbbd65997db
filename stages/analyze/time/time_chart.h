/* Charts over a span, with seconds since the recording began along the bottom. */
#pragma once

#include "charts/thinning.h"
#include "stages/analyze/time/steps.h"

Chart *time_chart_new(const char *name, const char *title, const Span *span, const char *y_label,
                      const char *y_unit);
/* Widens the time axis to hold another span. */
void time_chart_include(Chart *chart, const Span *span);

/* Draws stretches that each have one value as a step series, with gaps between those that do not
 * touch. It is thinned only if it grows long. */
typedef struct {
    const Span *span;
    Thinning thinning;
    gint64 end_ns;
    double value;
} StepPlot;

StepPlot step_plot_start(Chart *chart, const char *name, const Span *span);
void step_plot_add(StepPlot *plot, Interval time, double value);
void step_plot_finish(StepPlot *plot);

/* All of that for one Steps, with its values multiplied by `scale`. */
void time_chart_add_steps(Chart *chart, const char *name, const Span *span, Steps *steps,
                          double scale);
