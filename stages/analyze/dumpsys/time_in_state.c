/* time_in_state: each frequency domain's residency, from the kernel's own counts. */
#include "stages/analyze/analysis.h"
#include "stages/analyze/time/residency.h"

/* Figures since boot have names of their own, so that no check takes them for the test's. */
enum { MEAN, RESIDENCY, FIGURES };

static const MetricInfo metrics[] = {
    {"time_in_state.avg", "MHz", BETTER_NEITHER, OVERALL_NONE, "cpuN, else maxNMHz",
     "Mean frequency between the first and last snapshot"},
    {"time_in_state.residency", "%", BETTER_NEITHER, OVERALL_NONE, "DOMAIN@KHZ",
     "Share of that time", .role = {.absence = ABSENCE_ZERO}},
    {"time_in_state.boot_avg", "MHz", BETTER_NEITHER, OVERALL_NONE, "cpuN, else maxNMHz",
     "Mean frequency since boot, from a lone snapshot"},
    {"time_in_state.boot_residency", "%", BETTER_NEITHER, OVERALL_NONE, "DOMAIN@KHZ",
     "Share of the time since boot", .role = {.absence = ABSENCE_ZERO}},
    {0},
};

enum { SOURCE, DOMAIN_NAME, SINCE_BOOT, FREQ_KHZ, SECONDS, SHARE, MEAN_MHZ, STEP };

static const char steps[] = "SELECT source, domain, since_boot, khz, ticks / 100.0, 100.0 * ticks "
                            "/ total(ticks) OVER whole,"
                            " total(khz / 1000.0 * ticks) OVER whole / total(ticks) OVER whole,"
                            " row_number() OVER (whole ORDER BY khz) FROM frequency_time"
                            " WINDOW whole AS (PARTITION BY source, domain) ORDER BY rowid";

static const char *period_of(Query *row) {
    return sqlite3_column_int(row, SINCE_BOOT) ? "since boot" : "between snapshots";
}

static Chart *chart_for(Query *row) {
    const char *domain = query_text(row, DOMAIN_NAME);
    g_autofree char *name = g_strconcat("time_in_state_", domain, NULL);
    g_autofree char *title = g_strdup_printf("Frequencies of %s, %s", domain, period_of(row));
    Chart *chart = frequency_bars_new(name, title);
    chart_new_series(chart, domain, SERIES_STEP);
    return chart;
}

static void measure_step(Analysis *analysis, Query *row) {
    const Source *source = analysis_source_by_id(analysis, sqlite3_column_int(row, SOURCE));
    const MetricInfo *infos = sqlite3_column_int(row, SINCE_BOOT) ? &metrics[FIGURES] : metrics;
    const char *domain = query_text(row, DOMAIN_NAME);
    gint64 freq_khz = sqlite3_column_int64(row, FREQ_KHZ);

    if (sqlite3_column_int(row, STEP) == 1)
        analysis_add_metric(analysis, source, infos[MEAN].name, domain, query_double(row, MEAN_MHZ),
                            1);
    if (sqlite3_column_int(row, STEP) > MAX_NAMED_STATES)
        return;
    g_autofree char *scope = g_strdup_printf("%s@%" G_GINT64_FORMAT, domain, freq_khz);
    analysis_add_metric(analysis, source, infos[RESIDENCY].name, scope, query_double(row, SHARE),
                        1);
}

static void show_step(Query *row, Table *table, Chart *chart) {
    gint64 freq_khz = sqlite3_column_int64(row, FREQ_KHZ);
    table_put_text(table, query_text(row, DOMAIN_NAME));
    table_put_text(table, period_of(row));
    table_put_real(table, (double)freq_khz / 1000);
    table_put_real(table, query_double(row, SECONDS));
    table_put_real(table, query_double(row, SHARE));
    g_autofree char *label = frequency_state_label(freq_khz);
    if (chart && sqlite3_column_int(row, STEP) <= MAX_NAMED_STATES)
        series_add(chart->series->pdata[0], chart_add_category(chart, label),
                   query_double(row, SHARE));
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    Database *database = analysis->store->database;
    g_autoptr(Query) rows = database_query(database, steps);
    if (!database_next(database, rows))
        return TRUE;
    analysis_report_untrimmed(analysis,
                              analysis_source_by_id(analysis, sqlite3_column_int(rows, SOURCE)),
                              "time_in_state");
    do
        measure_step(analysis, rows);
    while (database_next(database, rows));
    return TRUE;
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    enum { MOST_CHARTS = 12 };
    Database *database = analysis->store->database;
    g_autoptr(Query) rows = database_query(database, steps);
    if (!database_next(database, rows))
        return TRUE;

    g_autoptr(Table) table =
        analysis_new_table(analysis, NULL, "Time at each CPU frequency", TABLE_RANKED);
    table_add_columns(table, (const Column[]){{"domain", COLUMN_TEXT},
                                              {"period", COLUMN_TEXT},
                                              {"frequency", COLUMN_REAL, "MHz"},
                                              {"time", COLUMN_REAL, "s"},
                                              {"share", COLUMN_REAL, "%"},
                                              {0}});
    Chart *chart = NULL;
    int domains = 0;
    do {
        if (sqlite3_column_int(rows, STEP) == 1) {
            analysis_add_chart(analysis, chart);
            chart = domains++ < MOST_CHARTS && query_double(rows, MEAN_MHZ) > 0 ? chart_for(rows)
                                                                                : NULL;
        }
        show_step(rows, table, chart);
    } while (database_next(database, rows));
    analysis_add_chart(analysis, chart);
    return TRUE;
}

const Module time_in_state_module = {
    .name = "time_in_state",
    .summary = "Time at each CPU frequency, from cpufreq's statistics",
    .needs = "snapshots of cpufreq's stats/time_in_state",
    .metrics = metrics,
    .measure = measure,
    .present = present,
};
