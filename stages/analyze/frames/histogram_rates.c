#include "stages/analyze/frames/histogram_rates.h"

#include "stages/analyze/analysis.h"

enum { SOURCE, LAYER, FRAMES, FPS, P50, P90, P95, P99, MISSED, OF_A_SECOND };

static const char *const metric_names[] = {
    [FRAMES] = "frames.count", [FPS] = "frames.fps", [P50] = "frames.p50",
    [P90] = "frames.p90",      [P95] = "frames.p95", [P99] = "frames.p99",
    [MISSED] = "frames.missed"};

/* Totals run on from dump to dump, so of those with one start a layer's fullest counts. */
static const char figures[] =
    "WITH dumped AS (SELECT source, since, layer, dump, sum(frames) AS frames, sum(janky) AS janky"
    "  FROM present_histogram GROUP BY 1, 2, 3, 4),"
    " fullest AS (SELECT source, since, layer, dump, max(frames), janky FROM dumped GROUP BY 1, 2, "
    "3),"
    " bucket AS (SELECT source, layer, ms, sum(present_bucket.frames) AS frames FROM fullest"
    "  JOIN present_histogram USING (source, since, layer, dump)"
    "  JOIN present_bucket ON histogram = id GROUP BY 1, 2, 3),"
    " ranked AS (SELECT *, 100.0 * sum(frames) OVER (same ORDER BY ms) / sum(frames) OVER same"
    "  AS rank FROM bucket WINDOW same AS (PARTITION BY source, layer))"
    "SELECT source, layer, sum(frames), 1000 * total(frames) / total(frames * ms),"
    " min(ms) FILTER (WHERE rank >= 50), min(ms) FILTER (WHERE rank >= 90),"
    " min(ms) FILTER (WHERE rank >= 95), min(ms) FILTER (WHERE rank >= 99), missed,"
    " total(frames) FILTER (WHERE ms > 950) FROM ranked"
    " JOIN (SELECT source, layer, sum(janky) AS missed FROM fullest GROUP BY 1, 2)"
    " USING (source, layer) GROUP BY 1, 2 ORDER BY 3 DESC, 2";

static gboolean has_histograms(const Analysis *analysis) {
    return analysis_source_of_rows(analysis, "SELECT source FROM present_histogram") != NULL;
}

static void add_metrics(Analysis *analysis, const Source *source, Query *row, const char *scope) {
    /* Less than a second's worth is what the window around a game's surface gives. */
    enum { SLIVER_FRAMES = 60 };
    const char *caveat = query_double(row, OF_A_SECOND) > 0
                             ? "counts each pause or hang of a second or more as one second"
                             : NULL;
    for (int column = FRAMES; column <= MISSED; column++)
        analysis_add_metric(analysis, source, metric_names[column], scope,
                            query_double(row, column), query_double(row, FRAMES) >= SLIVER_FRAMES,
                            "frames=timestats", .owner = *scope ? NULL : query_text(row, LAYER),
                            .caveat = column == FPS ? caveat : NULL);
}

void histogram_rates_measure(Analysis *analysis, const Streams *streams) {
    if (!has_histograms(analysis))
        return;
    Database *database = analysis->store->database;
    g_autoptr(GHashTable) streamed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < streams->all->len; i++)
        g_hash_table_add(streamed, ((const Pacing *)streams->all->pdata[i])->stream->name);
    gboolean has_main = streams->main != NULL;
    g_autoptr(Query) rows = database_query(database, figures);
    for (guint rank = 0; database_next(database, rows);) {
        const char *layer = query_text(rows, LAYER);
        if (!*layer || g_hash_table_contains(streamed, layer))
            continue;
        const Source *source = analysis_source_by_id(analysis, sqlite3_column_int(rows, SOURCE));
        if (!rank)
            analysis_report_untrimmed(analysis, source, "SurfaceFlinger's timestats");
        g_autofree char *package = layer_package(layer);
        gboolean is_app = analysis_is_app(analysis, package);
        if (!has_main && (is_app || !analysis->options->app)) {
            add_metrics(analysis, source, rows, "");
            has_main = TRUE;
        }
        if (analysis_keeps(analysis, metric_names[FPS], layer, is_app ? 0 : rank))
            add_metrics(analysis, source, rows, layer);
        rank++;
    }
}

void histogram_rates_present(Analysis *analysis) {
    static const Column columns[] = {
        {"layer", COLUMN_TEXT},     {"frames", COLUMN_INT},     {"fps", COLUMN_REAL, "fps"},
        {"p50", COLUMN_REAL, "ms"}, {"p90", COLUMN_REAL, "ms"}, {"p95", COLUMN_REAL, "ms"},
        {"p99", COLUMN_REAL, "ms"}, {"missed", COLUMN_INT},     {0}};
    if (!has_histograms(analysis))
        return;
    g_autoptr(Table) table =
        analysis_new_table(analysis, "timestats", "Frames by layer, from timestats", TABLE_RANKED);
    table_add_columns(table, columns);
    g_autoptr(Query) rows = database_query(analysis->store->database, figures);
    while (database_next(analysis->store->database, rows)) {
        table_put_text(table, query_text(rows, LAYER));
        for (int column = FRAMES; column <= MISSED; column++)
            table_put_real(table, query_double(rows, column));
    }
}
