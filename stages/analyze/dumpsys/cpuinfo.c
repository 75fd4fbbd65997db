/* cpuinfo: CPU use by process, as Android's activity manager measured it. */
#include "stages/analyze/analysis.h"
#include "stages/analyze/ranking_chart.h"

static const MetricInfo metrics[] = {
    {"cpuinfo.avg", "%", BETTER_LOWER, OVERALL_ALL, "process name, all",
     "CPU use over the dumps' stretches; 100 is one core for a process, every core for all",
     .role = {.absence = ABSENCE_ZERO}},
    {0},
};

enum { PROCESS, TOTAL, USER, KERNEL, SOURCE, PROCESSES };

/* A process that a report does not list used nothing in it. The total comes first. */
static const char usage[] =
    "WITH whole AS (SELECT source, total(dur) AS dur FROM cpu_report WHERE process IS NULL"
    "  GROUP BY source ORDER BY 2 DESC LIMIT 1)"
    "SELECT process, total(total * r.dur) / whole.dur, sum(1.0 * user * r.dur) / whole.dur,"
    " sum(1.0 * kernel * r.dur) / whole.dur, source, count() OVER () - 1"
    " FROM cpu_report r JOIN whole USING (source)"
    " GROUP BY process ORDER BY process IS NOT NULL, 2 DESC, process";

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    Database *database = analysis->store->database;
    g_autoptr(Query) rows = database_query(database, usage);
    if (!database_next(database, rows))
        return TRUE;
    const Source *source = analysis_source_by_id(analysis, sqlite3_column_int(rows, SOURCE));
    analysis_report_untrimmed(analysis, source, "cpuinfo");
    guint rank = 0;
    do {
        const char *process = query_text(rows, PROCESS);
        const char *scope = process ? process : "all";
        if (analysis_keeps(analysis, metrics->name, scope, rank))
            analysis_add_metric(analysis, source, metrics->name, scope, query_double(rows, TOTAL),
                                1);
        rank += process != NULL;
    } while (database_next(database, rows));
    return TRUE;
}

static gboolean present(Analysis *analysis, const Module *module, G_GNUC_UNUSED GError **error) {
    Database *database = analysis->store->database;
    g_autoptr(Query) rows = database_query(database, usage);
    if (!database_next(database, rows))
        return TRUE;

    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "CPU use by process", TABLE_RANKED);
    table_add_columns(table, (const Column[]){{"process", COLUMN_TEXT},
                                              {"avg", COLUMN_REAL, "%"},
                                              {"user", COLUMN_REAL, "%"},
                                              {"kernel", COLUMN_REAL, "%"},
                                              {0}});
    Chart *chart = ranking_chart_new(module->name, "CPU use by process", "Of one core", "%",
                                     sqlite3_column_int(rows, PROCESSES));
    chart_new_series(chart, "CPU use", SERIES_STEP);

    do {
        const char *process = query_text(rows, PROCESS);
        const char *scope = process ? process : "all";

        table_put_text(table, scope);
        for (int column = TOTAL; column <= KERNEL; column++)
            table_put_real(table, query_double(rows, column));
        if (process)
            ranking_chart_add(chart, process, (double[]){query_double(rows, TOTAL)});

    } while (database_next(database, rows));
    analysis_add_chart(analysis, chart);
    return TRUE;
}

const Module cpuinfo_module = {
    .name = "cpuinfo",
    .summary = "CPU use by process, from dumpsys cpuinfo",
    .needs = "dumpsys cpuinfo",
    .metrics = metrics,
    .measure = measure,
    .present = present,
};
