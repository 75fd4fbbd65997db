#include "pipeline/commands/init/run_traits.h"

#include <math.h>

#include "pipeline/config/quoting.h"
#include "stages/analyze/module.h"

static gboolean is_app(const char *process) {
    return g_regex_match_simple(
        "^(?!(com\\.)?(android|google\\.(process|android(?!\\.apps\\.|\\.youtube))|qualcomm|qti|"
        "vendor|media|sec|samsung\\.android|miui)\\b)(?!.*(systemui|launcher))"
        "[a-z]\\w*(\\.[a-z]\\w*)+$",
        process, G_REGEX_CASELESS, 0);
}

/* A wrong app would make the nights without it unfit to judge, so it must draw, be busy, or be one
 * of the few processes whose memory was asked for. */
static void find_app(Database *database, RunTraits *traits) {
    g_autoptr(Query) processes = database_query(
        database,
        "SELECT scope, 2 * EXISTS (SELECT 1 FROM metric frames WHERE name = 'frames.count'"
        " AND instr(frames.scope, process.scope)) + iif(name = 'memory.pss',"
        " (SELECT count(*) <= 3 FROM metric WHERE name = 'memory.pss'), value >= 10) AS signs"
        " FROM metric process WHERE name IN ('app_load.avg', 'cpuinfo.avg', 'memory.pss')"
        " ORDER BY signs DESC, name, value DESC");
    while (!traits->app && database_next(database, processes)) {
        traits->has_processes = TRUE;
        if (sqlite3_column_int(processes, 1) && is_app(query_text(processes, 0)))
            traits->app = g_strdup(query_text(processes, 0));
    }
}

/* `ranges` are like "4-6" or "7". */
static gint64 count_cpus(const GPtrArray *ranges) {
    gint64 count = 0;
    for (guint i = 0; i < ranges->len; i++) {
        char *end = NULL;
        gint64 first = g_ascii_strtoll(ranges->pdata[i], &end, 10);
        count += *end == '-' ? g_ascii_strtoll(end + 1, NULL, 10) - first + 1 : 1;
    }
    return count;
}

/* A run has a chart of residency for each cluster that it inferred, named like cpu4-6. */
static void find_clusters(Database *database, RunTraits *traits) {
    static const char *const names[][4] = {[2] = {"little", "big"},
                                           [3] = {"little", "mid", "big"},
                                           [4] = {"little", "mid", "big", "prime"}};
    g_autoptr(GPtrArray) ranges = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Query) charts = database_query(
        database,
        "SELECT replace(name, 'cpu_freq_stat_cpu', '') FROM view_chart"
        " WHERE name GLOB 'cpu_freq_stat_cpu[0-9]*' ORDER BY CAST(substr(name, 18) AS INT)");
    while (database_next(database, charts))
        g_ptr_array_add(ranges, g_strdup(query_text(charts, 0)));
    gint64 cpus = database_int(database, "SELECT max(cpus) FROM source");
    traits->has_cpus = cpus > 0;
    /* With a CPU whose frequency never showed, the names could go to the wrong ones. */
    if (ranges->len < 2 || ranges->len >= G_N_ELEMENTS(names) || count_cpus(ranges) != cpus)
        return;
    GString *yaml = g_string_new(NULL);
    for (guint i = 0; i < ranges->len; i++)
        g_string_append_printf(yaml, "%s%s: %s", i ? ", " : "{", names[ranges->len][i],
                               (const char *)ranges->pdata[i]);
    traits->clusters = g_string_free(g_string_append_c(yaml, '}'), FALSE);
}

/* A tenth worse than the value, rounded outwards to three digits. */
static double limit_for(const Metric *metric) {
    double sign = metric->better == BETTER_HIGHER ? -1 : 1;
    double limit = metric->value + sign * fabs(metric->value) / 10;
    double step = pow(10, floor(log10(fabs(limit))) - 2);
    return sign * ceil(sign * limit / step - 1e-6) * step;
}

static void find_budgets(Database *database, RunTraits *traits) {
    enum { MOST_BUDGETS = 6 };
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GArray) metrics = g_array_new(FALSE, FALSE, sizeof(Metric));
    metrics_load(database, metrics, texts);
    for (guint i = 0; i < metrics->len && traits->budgets->len < MOST_BUDGETS; i++) {
        const Metric *metric = &g_array_index(metrics, Metric, i);
        if (!(metric->headline || g_str_has_prefix(metric->name, "user.")) ||
            metric->better == BETTER_NEITHER || metric->coverage < USABLE_COVERAGE ||
            !isnormal(limit_for(metric)))
            continue;
        g_autofree char *name = quote_for_config(metric->name);
        g_autofree char *scope = quote_for_config(metric->scope);
        g_ptr_array_add(
            traits->budgets,
            g_strdup_printf("metric: %s%s%s, %s: %.12g", name,
                            metric->overall ? "" : ", scope: ", metric->overall ? "" : scope,
                            metric->better == BETTER_HIGHER ? "min" : "max", limit_for(metric)));
    }
}

RunTraits run_traits_read(Database *database) {
    RunTraits traits = {.budgets = g_ptr_array_new_with_free_func(g_free)};
    find_app(database, &traits);
    find_clusters(database, &traits);
    find_budgets(database, &traits);
    return traits;
}

void run_traits_clear(RunTraits *traits) {
    g_free(traits->app);
    g_free(traits->clusters);
    g_ptr_array_unref(traits->budgets);
}
