#include "stages/analyze/compare/lengths.h"

#include "base/interval.h"

gboolean grows_with_length(const Metric *metric) {
    static const char *const exempt[] = {"user", "query", "startup", "ir", "heap", NULL};
    static const char *const totals[] = {"time",     "total",  "count",  "self",     "jank",
                                         "big_jank", "missed", "weight", "estimate", NULL};
    g_autofree char *family = g_strndup(metric->name, strcspn(metric->name, "."));
    const char *dot = strrchr(metric->name, '.');
    return dot && !g_strv_contains(exempt, family) && !g_str_equal(metric->unit, "%") &&
           (g_strv_contains(totals, dot + 1) || g_str_has_suffix(metric->unit, "J"));
}

double seconds_behind(const ComparedRun *run, const Metric *metric) {
    g_autofree char *format = metric_source_format(metric);
    const Metric *duration = compared_metric(run, "trace.duration", "");
    g_autofree char *timed = duration ? metric_source_format(duration) : NULL;
    if (duration && g_str_equal(timed, format))
        return duration->value;
    return (double)database_int(run->database,
                                "SELECT max(end_ts - start_ts) FROM source WHERE format = ?",
                                format) /
           NS_PER_S;
}

double engine_ticks(const ComparedRun *run) {
    const Metric *ticks = compared_metric(run, "timer.count", ENGINE_TICK);
    if (ticks)
        return ticks->value;
    /* It has no metric when many timers took longer. */
    return database_int(run->database, "SELECT 1 FROM view_table WHERE name = 'timers'")
               ? (double)database_int(run->database,
                                      "SELECT count FROM timers WHERE timer = '" ENGINE_TICK "'")
               : 0;
}
