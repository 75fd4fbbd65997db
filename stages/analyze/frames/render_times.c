#include "stages/analyze/frames/render_times.h"

#include "stages/analyze/analysis.h"

enum { SOURCE, PROCESS, WINDOW, FROM, FRAMES, JANKY, P50, P90, P95, P99, TOTAL };

static const char *const metric_names[] = {
    [FRAMES] = "frames.count",   [JANKY] = "frames.missed",   [P50] = "frames.render_p50",
    [P90] = "frames.render_p90", [P95] = "frames.render_p95", [P99] = "frames.render_p99",
};

/* Counts add up across resets, and percentiles do not. A process's own summary comes first. */
static const char figures[] =
    "WITH frame AS (SELECT *, draw_ms + ifnull(prepare_ms, 0) + process_ms + execute_ms AS ms"
    "  FROM render_stages),"
    " ranked AS (SELECT *, 100.0 * row_number() OVER (same ORDER BY ms) / count() OVER same AS rank"
    "  FROM frame WINDOW same AS (PARTITION BY source, process, window)),"
    " figures AS (SELECT source, process, window, 'summary' AS origin, sum(frames) AS frames,"
    "  iif(count(janky) = count(), total(janky), NULL), iif(count() = 1, p50, NULL),"
    "  iif(count() = 1, p90, NULL), iif(count() = 1, p95, NULL), iif(count() = 1, p99, NULL), NULL"
    "  FROM render_summary GROUP BY 1, 2, 3"
    " UNION ALL SELECT source, process, window, 'stages', count(), NULL,"
    "  min(ms) FILTER (WHERE rank >= 50), min(ms) FILTER (WHERE rank >= 90),"
    "  min(ms) FILTER (WHERE rank >= 95), min(ms) FILTER (WHERE rank >= 99), total(ms)"
    "  FROM ranked GROUP BY 1, 2, 3)"
    "SELECT * FROM figures ORDER BY window != '', frames DESC, process, window";

static void add_metrics(Analysis *analysis, const Source *source, Query *row, const char *scope) {
    /* Less than a second's worth is what the window around a game's surface gives. */
    enum { SLIVER_FRAMES = 60 };
    double coverage = query_double(row, FRAMES) >= SLIVER_FRAMES;
    g_autofree char *basis = g_strconcat("frames=", query_text(row, FROM), NULL);
    for (int column = FRAMES; column <= P99; column++)
        analysis_add_metric(analysis, source, metric_names[column], scope,
                            query_double(row, column), coverage, basis,
                            .owner = *scope ? NULL : query_text(row, PROCESS));
}

static Table *table_for(Analysis *analysis) {
    Table *table = analysis_new_table(analysis, "render", "Time to render a frame", TABLE_RANKED);
    table_add_columns(table, (const Column[]){{"process", COLUMN_TEXT},
                                              {"window", COLUMN_TEXT},
                                              {"origin", COLUMN_TEXT},
                                              {"frames", COLUMN_INT},
                                              {"janky", COLUMN_INT},
                                              {"p50", COLUMN_REAL, "ms"},
                                              {"p90", COLUMN_REAL, "ms"},
                                              {"p95", COLUMN_REAL, "ms"},
                                              {"p99", COLUMN_REAL, "ms"},
                                              {"total", COLUMN_REAL, "ms"},
                                              {0}});
    return table;
}

void render_times_measure(Analysis *analysis, const Streams *streams) {
    Database *database = analysis->store->database;
    g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < streams->all->len; i++) {
        const char *process = ((const Pacing *)streams->all->pdata[i])->stream->process;
        g_hash_table_add(done, g_strdup(process ? process : ""));
    }
    gboolean has_main = streams->main != NULL;

    g_autoptr(Query) rows = database_query(database, figures);
    for (guint rank = 0; database_next(database, rows);) {
        const char *process = query_text(rows, PROCESS);
        if (!*process || !g_hash_table_add(done, g_strdup(process)))
            continue;
        const Source *source = analysis_source_by_id(analysis, sqlite3_column_int(rows, SOURCE));
        if (!rank)
            analysis_report_untrimmed(analysis, source, "gfxinfo without framestats");
        if (!has_main && (!analysis->options->app || analysis_is_app(analysis, process))) {
            add_metrics(analysis, source, rows, "");
            has_main = TRUE;
        }
        if (analysis_keeps(analysis, metric_names[FRAMES], process, rank++))
            add_metrics(analysis, source, rows, process);
    }
}

void render_times_present(Analysis *analysis) {
    g_autoptr(Table) table = NULL;
    g_autoptr(Query) rows = database_query(analysis->store->database, figures);
    while (database_next(analysis->store->database, rows)) {
        table = table ? table : table_for(analysis);
        for (int column = PROCESS; column <= TOTAL; column++) {
            if (column < FRAMES)
                table_put_text(table, query_text(rows, column));
            else
                table_put_real(table, query_double(rows, column));
        }
    }
}
