#include "stages/analyze/time/time_chart.h"

Chart *time_chart_new(const char *name, const char *title, const Span *span, const char *y_label,
                      const char *y_unit) {
    Chart *chart = chart_new(CHART_XY, name, title);
    chart_label_axis(&chart->x, "Time", "s");
    chart_label_axis(&chart->y[0], y_label, y_unit);
    chart->clock = span->source;
    time_chart_include(chart, span);
    return chart;
}

void time_chart_include(Chart *chart, const Span *span) {
    if (!interval_length(span->whole))
        return;
    chart->x.min = fmin(chart->x.min, span_seconds(span, span->whole.start_ns));
    chart->x.max = fmax(chart->x.max, span_seconds(span, span->whole.end_ns));
}

StepPlot step_plot_start(Chart *chart, const char *name, const Span *span) {
    StepPlot plot = {.span = span, .value = NAN};
    thinning_start_stored(&plot.thinning, chart, chart_new_series(chart, name, SERIES_STEP),
                          (double)interval_length(span->whole) / NS_PER_S);
    return plot;
}

static void add_point(StepPlot *plot, gint64 ts_ns, double value) {
    thinning_add(&plot->thinning, span_seconds(plot->span, ts_ns), value);
    plot->value = value;
}

void step_plot_add(StepPlot *plot, Interval time, double value) {
    if (!isnan(plot->value) && time.start_ns > plot->end_ns)
        add_point(plot, plot->end_ns, NAN);
    if (value != plot->value && !(isnan(value) && isnan(plot->value)))
        add_point(plot, time.start_ns, value);
    plot->end_ns = time.end_ns;
}

void step_plot_finish(StepPlot *plot) {
    if (!isnan(plot->value))
        add_point(plot, plot->end_ns, plot->value);
    thinning_finish(&plot->thinning);
}

void time_chart_add_steps(Chart *chart, const char *name, const Span *span, Steps *steps,
                          double scale) {
    StepPlot plot = step_plot_start(chart, name, span);
    while (steps_next(steps))
        step_plot_add(&plot, steps->time, steps->value * scale);
    step_plot_finish(&plot);
}
