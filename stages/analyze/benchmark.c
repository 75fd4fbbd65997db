/* benchmark: Macrobenchmark's own figures, as the metrics benchmark.NAME. */
#include "stages/analyze/analysis.h"

static const MetricInfo metrics[] = {
    {"benchmark.*", "", BETTER_LOWER, OVERALL_EMPTY, "Class.test",
     "A metric's median, or with .p50, .p90, .p95 or .p99 a sampled one's percentile",
     .role = {.growth = GROWTH_OWN, .watch = WATCH_EACH_SCOPE}},
    {0},
};

/* The first that fits the metric's name counts. */
static const struct {
    const char *pattern;
    const char *unit;
    Better better;
} kinds[] = {
    {"*Ms", "ms", BETTER_LOWER},           {"*Us", "µs", BETTER_LOWER},
    {"*Ns", "ns", BETTER_LOWER},           {"*Kb", "KiB", BETTER_LOWER},
    {"*Uws", "µJ", BETTER_LOWER},          {"*Uw", "µW", BETTER_LOWER},
    {"*DiffMah", "mAh", BETTER_LOWER},     {"*Mah", "mAh", BETTER_NEITHER},
    {"*JankPercent", "%", BETTER_LOWER},   {"*Percent", "%", BETTER_NEITHER},
    {"allocationCount", "", BETTER_LOWER}, {"*", "", BETTER_NEITHER},
};

enum { SOURCE, TEST, METRIC, NAME, VALUE, LEAST, MOST, ITERATIONS, IS_MAIN };

/* A run's main test is that of its trace, or the only one. */
static Query *select_values(const Analysis *analysis) {
    return database_query(
        analysis->store->database,
        "SELECT source, test, metric, 'benchmark.' || metric || iif(figure = 'median', '', '.' ||"
        " figure), value, min, max, iterations, own OR (SELECT count(DISTINCT test) = 1 FROM"
        " benchmark_value) FROM benchmark_value WHERE value IS NOT NULL ORDER BY rowid");
}

static MetricInfo info_for(const char *metric) {
    guint kind = 0;
    while (!g_pattern_match_simple(kinds[kind].pattern, metric))
        kind++;
    MetricInfo info = metrics[0];
    info.unit = kinds[kind].unit;
    info.better = kinds[kind].better;
    return info;
}

static gboolean is_key_number(const char *name) {
    static const char *const names[] = {"benchmark.timeToInitialDisplayMs",
                                        "benchmark.timeToFullDisplayMs",
                                        "benchmark.frameOverrunMs.p95",
                                        "benchmark.frameDurationCpuMs.p95",
                                        "benchmark.timeNs",
                                        NULL};
    return g_strv_contains(names, name);
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    if (analysis->phase->name)
        return TRUE;
    g_autoptr(Query) rows = select_values(analysis);
    while (database_next(analysis->store->database, rows)) {
        MetricInfo info = info_for(query_text(rows, METRIC));
        const char *name = query_text(rows, NAME);
        analysis_add_metric(
            analysis, analysis_source_by_id(analysis, sqlite3_column_int(rows, SOURCE)), name,
            query_text(rows, TEST), query_double(rows, VALUE), 1, .info = &info,
            .overall = sqlite3_column_int(rows, IS_MAIN), .headline = is_key_number(name));
    }
    return TRUE;
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    static const Column columns[] = {{"test", COLUMN_TEXT},  {"metric", COLUMN_TEXT},
                                     {"value", COLUMN_REAL}, {"min", COLUMN_REAL},
                                     {"max", COLUMN_REAL},   {"iterations", COLUMN_INT},
                                     {"unit", COLUMN_TEXT},  {0}};
    if (!analysis->module_had_data)
        return TRUE;
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "Benchmark results", TABLE_RANKED);
    table_add_columns(table, columns);
    g_autoptr(Query) rows = select_values(analysis);
    while (database_next(analysis->store->database, rows)) {
        table_put_text(table, query_text(rows, TEST));
        table_put_text(table, query_text(rows, NAME));
        for (int column = VALUE; column <= ITERATIONS; column++)
            table_put_real(table, query_double(rows, column));
        table_put_text(table, info_for(query_text(rows, METRIC)).unit);
    }
    return TRUE;
}

const Module benchmark_module = {
    .name = "benchmark",
    .summary = "Macrobenchmark's own figures for each test",
    .needs = "a benchmarkData.json",
    .metrics = metrics,
    .measure = measure,
    .present = present,
};
