/* ios_fps: the frame rate that Core Animation estimates about once a second. */
#include "stages/analyze/time/span_records.h"
#include "stages/analyze/time/time_chart.h"
#include "stages/store/model/instruments.h"

static const MetricInfo metrics[] = {
    {"ios_fps.avg", "fps", BETTER_HIGHER, OVERALL_EMPTY, "empty", "Mean, weighted by time",
     .headline = TRUE, .role = {.watch = WATCH_OVERALL, .watch_unless = "frames.p95"}},
    {"ios_fps.min", "fps", BETTER_HIGHER, OVERALL_EMPTY, "empty", "The slowest period's rate"},
    {0},
};

static const Source *rate_source(const Analysis *analysis) {
    return analysis_source_of_events(analysis, &frame_rate_events);
}

/* The next period of which some time counts. It ends no later than the one after it starts. */
static gboolean next_period(SpoolCursor *rates, const Span *span, FrameRate *rate, Interval *time) {
    for (const FrameRate *found; (found = spool_next(rates));) {
        *rate = *found;
        const FrameRate *next = spool_peek(rates);
        *time = (Interval){rate->ts_ns,
                           MIN(rate->ts_ns + rate->dur_ns, next ? next->ts_ns : TIME_LIMIT_NS)};
        if (span_counted_ns(span, *time))
            return TRUE;
    }
    return FALSE;
}

static Chart *plot(Analysis *analysis, const Module *module, G_GNUC_UNUSED char **parameters,
                   G_GNUC_UNUSED GError **error) {
    const Source *source = rate_source(analysis);
    if (!source)
        return NULL;
    g_autoptr(Span) span = analysis_span_over(analysis, source, source->extent);
    Chart *chart = time_chart_new(module->name, "Frame rate", span, "Frame rate", "fps");
    chart->y[0].min = 0;
    StepPlot steps = step_plot_start(chart, "Core Animation's estimate", span);
    g_auto(SpoolCursor) rates = spool_cursor(source_events(source, &frame_rate_events));
    Interval time;
    for (FrameRate rate; next_period(&rates, span, &rate, &time);)
        step_plot_add(&steps, interval_overlap(time, span->whole), rate.fps);
    step_plot_finish(&steps);
    return chart;
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Source *source = rate_source(analysis);
    if (!source)
        return TRUE;
    g_autoptr(Span) span = analysis_span_over(analysis, source, source->extent);
    Average average = AVERAGE_EMPTY;
    g_auto(SpoolCursor) rates = spool_cursor(source_events(source, &frame_rate_events));
    Interval time;
    for (FrameRate rate; next_period(&rates, span, &rate, &time);)
        average_add(&average, rate.fps, span_counted_ns(span, time));
    double coverage = average.known_ns / (double)MAX(span->counted_ns, 1);
    analysis_add_metric(analysis, source, "ios_fps.avg", "", average_mean(&average), coverage);
    analysis_add_metric(analysis, source, "ios_fps.min", "", average.min, coverage);
    return TRUE;
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    const Source *source = rate_source(analysis);
    if (!source)
        return TRUE;
    g_autoptr(Span) span = analysis_span_over(analysis, source, source->extent);
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "Frame rate", TABLE_SERIES);
    table_add_columns(table, (const Column[]){{"time", COLUMN_REAL, "s"},
                                              {"fps", COLUMN_REAL, "fps"},
                                              {"gpu_load", COLUMN_REAL, "%"},
                                              {0}});

    g_auto(SpoolCursor) rates = spool_cursor(source_events(source, &frame_rate_events));
    Interval time;
    for (FrameRate rate; next_period(&rates, span, &rate, &time);) {
        table_put_real(table, span_seconds(span, time.start_ns));
        table_put_real(table, rate.fps);
        table_put_real(table, rate.gpu_percent);
    }

    return analysis_add_plot(analysis, OVERVIEW_FRAMES, error);
}

const Module ios_fps_module = {
    .name = "ios_fps",
    .summary = "Core Animation's frame rate over time",
    .needs = "Instruments' core-animation-fps-estimate table",
    .metrics = metrics,
    .measure = measure,
    .present = present,
    .plot = plot,
};
