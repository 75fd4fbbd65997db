/* hitches: the frames that Instruments saw reach the screen late. */
#include "stages/analyze/time/time_chart.h"

static const MetricInfo metrics[] = {
    {"hitches.count", "", BETTER_LOWER, OVERALL_EMPTY, "empty", "Frames that came late",
     .headline = TRUE,
     .role = {.growth = GROWTH_TOTAL, .watch = WATCH_OVERALL, .counted_by = "hitches.count"}},
    {"hitches.time", "ms", BETTER_LOWER, OVERALL_EMPTY, "empty", "How late they were, in all",
     .headline = TRUE, .role = {.growth = GROWTH_TOTAL}},
    {"hitches.max", "ms", BETTER_LOWER, OVERALL_EMPTY, "empty", "The longest hitch"},
    {0},
};

enum { START, LENGTH_MS, PROCESS, CAUSE };

static const Source *hitch_source(const Analysis *analysis) {
    return analysis_source_of_rows(
        analysis, "SELECT source FROM hitch UNION ALL SELECT source FROM hitch_source");
}

static Query *query_hitches(const Source *source, gboolean longest_first) {
    return database_query(source->store->database,
                          "SELECT ts, dur / 1e6, process, cause FROM hitch WHERE source = ?"
                          " ORDER BY -dur * ?, ts, rowid",
                          source->id, longest_first);
}

static gboolean next_kept(const Analysis *analysis, const Span *span, Query *hitches) {
    while (database_next(analysis->store->database, hitches))
        if (span_keeps(span, sqlite3_column_int64(hitches, START)))
            return TRUE;
    return FALSE;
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
    g_autoptr(Query) hitches = query_hitches(source, FALSE);
    while (next_kept(analysis, span, hitches))
        series_add(series, span_seconds(span, sqlite3_column_int64(hitches, START)),
                   query_double(hitches, LENGTH_MS));
    return chart;
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Source *source = hitch_source(analysis);
    g_autoptr(Span) span = source ? analysis_span_over(analysis, source, source->extent) : NULL;
    /* An export with no hitch need not show how long the recording was. */
    if (!span || (!span->duration_ns && interval_length(source->extent)))
        return TRUE;
    double count = 0;
    double total_ms = 0;
    double longest_ms = 0;
    g_autoptr(Query) hitches = query_hitches(source, TRUE);
    while (next_kept(analysis, span, hitches)) {
        count++;
        total_ms += query_double(hitches, LENGTH_MS);
        longest_ms = MAX(longest_ms, query_double(hitches, LENGTH_MS));
    }
    analysis_add_metric(analysis, source, "hitches.count", "", count, 1);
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

    g_autoptr(Query) hitches = query_hitches(source, TRUE);
    while (next_kept(analysis, span, hitches)) {
        table_put_real(table, span_seconds(span, sqlite3_column_int64(hitches, START)));
        table_put_real(table, query_double(hitches, LENGTH_MS));
        table_put_text(table, query_text(hitches, PROCESS));
        table_put_text(table, query_text(hitches, CAUSE));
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
