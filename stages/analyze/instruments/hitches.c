/* hitches: the frames that Instruments saw reach the screen late. */
#include "base/order.h"
#include "stages/analyze/time/span_records.h"
#include "stages/analyze/time/time_chart.h"
#include "stages/store/model/instruments.h"

static const MetricInfo metrics[] = {
    {"hitches.count", "", BETTER_LOWER, OVERALL_EMPTY, "empty", "Frames that came late",
     .headline = TRUE,
     .role = {.growth = GROWTH_TOTAL, .watch = WATCH_OVERALL, .counted_by = "hitches.count"}},
    {"hitches.time", "ms", BETTER_LOWER, OVERALL_EMPTY, "empty", "How late they were, in all",
     .headline = TRUE, .role = {.growth = GROWTH_TOTAL}},
    {"hitches.max", "ms", BETTER_LOWER, OVERALL_EMPTY, "empty", "The longest hitch"},
    {0},
};

static const Source *hitch_source(const Analysis *analysis) {
    const Source *source = analysis_source_of_events(analysis, &hitch_events);
    return source ? source : analysis_source_of_rows(analysis, "SELECT source FROM hitch_source");
}

/* Hitch, by time. */
static GArray *hitches_in(const Span *span, const Source *source) {
    GArray *hitches = g_array_new(FALSE, FALSE, sizeof(Hitch));
    const Spool *all = source_events(source, &hitch_events);
    if (!all)
        return hitches;
    g_auto(SpoolCursor) cursor = span_records(span, all);
    for (const Hitch *hitch; (hitch = spool_next(&cursor));)
        g_array_append_vals(hitches, hitch, 1);
    return hitches;
}

static double late_ms(const Hitch *hitch) {
    return (double)hitch->dur_ns / NS_PER_MS;
}

static int longest_first(gconstpointer a, gconstpointer b) {
    return ORDER(((const Hitch *)b)->dur_ns, ((const Hitch *)a)->dur_ns);
}

static Chart *plot(Analysis *analysis, const Module *module, G_GNUC_UNUSED char **parameters,
                   G_GNUC_UNUSED GError **error) {
    const Source *source = hitch_source(analysis);
    if (!source)
        return NULL;
    g_autoptr(Span) span = analysis_span_over(analysis, source, source->extent);
    Chart *chart = time_chart_new(module->name, "Hitches", span, "Late by", "ms");
    chart->y[0].min = 0;
    Series *series = chart_new_series(chart, "Hitch", SERIES_MARKS);
    series->alarming = TRUE;
    g_autoptr(GArray) hitches = hitches_in(span, source);
    for (guint i = 0; i < hitches->len; i++) {
        const Hitch *hitch = &g_array_index(hitches, Hitch, i);
        series_add(series, span_seconds(span, hitch->ts_ns), late_ms(hitch));
    }
    return chart;
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Source *source = hitch_source(analysis);
    g_autoptr(Span) span = source ? analysis_span_over(analysis, source, source->extent) : NULL;
    /* An export with no hitch need not show how long the recording was. */
    if (!span || (!span->duration_ns && interval_length(source->extent)))
        return TRUE;
    double total_ms = 0;
    double longest_ms = 0;
    g_autoptr(GArray) hitches = hitches_in(span, source);
    for (guint i = 0; i < hitches->len; i++) {
        const Hitch *hitch = &g_array_index(hitches, Hitch, i);
        total_ms += late_ms(hitch);
        longest_ms = MAX(longest_ms, late_ms(hitch));
    }
    analysis_add_metric(analysis, source, "hitches.count", "", hitches->len, 1);
    analysis_add_metric(analysis, source, "hitches.time", "", total_ms, 1);
    analysis_add_metric(analysis, source, "hitches.max", "", longest_ms, 1);
    return TRUE;
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    if (!analysis->module_had_data)
        return TRUE;
    const Source *source = hitch_source(analysis);
    g_autoptr(Span) span = analysis_span_over(analysis, source, source->extent);
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "Hitches", TABLE_RANKED);
    table_add_columns(table, (const Column[]){{"time", COLUMN_REAL, "s"},
                                              {"late_by", COLUMN_REAL, "ms"},
                                              {"process", COLUMN_TEXT},
                                              {"likely_cause", COLUMN_TEXT},
                                              {0}});

    g_autoptr(GArray) hitches = hitches_in(span, source);
    g_array_sort(hitches, longest_first);
    for (guint i = 0; i < hitches->len; i++) {
        const Hitch *hitch = &g_array_index(hitches, Hitch, i);
        table_put_real(table, span_seconds(span, hitch->ts_ns));
        table_put_real(table, late_ms(hitch));
        table_put_text(table, hitch->process);
        table_put_text(table, hitch->cause);
    }

    return analysis_add_plot(analysis, OVERVIEW_FRAMES + 1, error);
}

const Module hitches_module = {
    .name = "hitches",
    .summary = "Frames that came late on an Apple device, the longest first",
    .needs = "Instruments' hitches table",
    .metrics = metrics,
    .measure = measure,
    .present = present,
    .plot = plot,
};
