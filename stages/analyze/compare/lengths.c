#include "stages/analyze/compare/lengths.h"

#include "base/interval.h"
#include "stages/analyze/module.h"

gboolean grows_with_length(const Metric *metric) {
    const Module *module = module_for_metric(metric->name);
    if (!module)
        return FALSE;
    GrowthRole growth = metric_growth(&module_metric(module, metric->name)->role, metric->scope);
    return growth == GROWTH_TOTAL || growth == GROWTH_RARE;
}

double seconds_behind(const ComparedRun *run, const Metric *metric) {
    g_autofree char *format = metric_source_format(metric);
    const Metric *duration = compared_metric(run, "trace.duration", "");
    g_autofree char *timed = duration ? metric_source_format(duration) : NULL;
    if (duration && (run->lone_phase || g_str_equal(timed, format)))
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
    return !run->lone_phase &&
                   database_int(run->database, "SELECT 1 FROM view_table WHERE name = 'timers'")
               ? (double)database_int(run->database,
                                      "SELECT count FROM timers WHERE timer = '" ENGINE_TICK "'")
               : 0;
}
