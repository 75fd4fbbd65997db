/* ios_fps: the frame rate that Core Animation estimates about once a second. */
#include "stages/analyze/time/time_chart.h"

static const MetricInfo metrics[] = {
    {"ios_fps.avg", "fps", BETTER_HIGHER, OVERALL_EMPTY, "empty", "Mean, weighted by time",
     .headline = TRUE, .role = {.watch = WATCH_OVERALL, .watch_unless = "frames.p95"}},
    {"ios_fps.min", "fps", BETTER_HIGHER, OVERALL_EMPTY, "empty", "The slowest period's rate"},
    {0},
};

enum { START, END, FPS, GPU };

static const Source *rate_source(const Analysis *analysis) {
    return analysis_source_of_rows(analysis, "SELECT source FROM frame_rate");
}

/* A period ends no later than the next starts. */
static Query *query_periods(const Source *source) {
    return database_query(source->store->database,
                          "SELECT ts, min(ts + dur, lead(ts, 1, ts + dur) OVER (ORDER BY ts)), fps,"
                          " gpu_percent FROM frame_rate WHERE source = ? ORDER BY 1, 2",
                          source->id);
}

static Interval time_of(Query *period) {
    return (Interval){sqlite3_column_int64(period, START), sqlite3_column_int64(period, END)};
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
    g_autoptr(Query) periods = query_periods(source);
    while (database_next(analysis->store->database, periods))
        if (span_counted_ns(span, time_of(periods)))
            step_plot_add(&steps, interval_overlap(time_of(periods), span->whole),
                          query_double(periods, FPS));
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
    g_autoptr(Query) periods = query_periods(source);
    while (database_next(analysis->store->database, periods)) {
        gint64 counted_ns = span_counted_ns(span, time_of(periods));
        if (counted_ns)
            average_add(&average, query_double(periods, FPS), counted_ns);
    }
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

    g_autoptr(Query) periods = query_periods(source);
    while (database_next(analysis->store->database, periods)) {
        if (!span_counted_ns(span, time_of(periods)))
            continue;
        table_put_real(table, span_seconds(span, time_of(periods).start_ns));
        table_put_real(table, query_double(periods, FPS));
        table_put_real(table, query_double(periods, GPU));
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
