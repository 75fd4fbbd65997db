/* memory: each process's proportional and resident set size. */
#include "stages/analyze/sampled/sampled.h"

enum { PSS, RSS };

static const MetricInfo metrics[] = {
    [PSS] = {"memory.pss", "KiB", BETTER_LOWER, OVERALL_APP, "process name",
             "Peak proportional set size, swap included", .headline = TRUE,
             .role = {.absence = ABSENCE_ZERO, .watch = WATCH_OVERALL}},
    [RSS] =
        {"memory.rss", "KiB", BETTER_LOWER, OVERALL_APP, "process name", "Peak resident set size",
         .role = {.absence = ABSENCE_ZERO, .watch = WATCH_OVERALL, .watch_unless = "memory.pss"}},
    {0},
};

static Chart *plot(Analysis *analysis, const Module *module, char **parameters,
                   G_GNUC_UNUSED GError **error) {
    enum { DEFAULT_LINES = 6 };
    g_autoptr(GPtrArray) all = sampled_rank_by_peak(analysis, TRACK_MEMORY_PSS);
    g_autoptr(GPtrArray) chosen = sampled_choose(all, parameters);
    for (guint i = 0; !*parameters && i < all->len; i++) {
        Sampled *process = all->pdata[i];
        if (process->counted_ns && (i < DEFAULT_LINES || analysis_is_app(analysis, process->name)))
            g_ptr_array_add(chosen, process);
    }
    return sampled_chart(analysis, chosen, module->name, "Memory", "PSS", "MiB", 1.0 / 1024);
}

static void add_metrics(Analysis *analysis, TrackKind kind, const MetricInfo *info) {
    g_autoptr(GPtrArray) processes = sampled_rank_by_peak(analysis, kind);
    for (guint i = 0; i < processes->len; i++) {
        const Sampled *process = processes->pdata[i];
        g_autofree char *caveat = sampled_caveat(process);
        if (analysis_keeps(analysis, info->name, process->name, i))
            analysis_add_metric(analysis, process->source, info->name, process->name, process->max,
                                process->coverage,
                                .headline = info->headline && processes->len == 1,
                                .caveat = caveat);
    }
}

static void add_table(Analysis *analysis, TrackKind kind, const char *suffix, const char *title) {
    g_autoptr(GPtrArray) processes = sampled_rank_by_peak(analysis, kind);
    if (!processes->len)
        return;
    g_autoptr(Table) table = analysis_new_table(analysis, suffix, title, TABLE_RANKED);
    sampled_write(processes, "process", "KiB", table);
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    add_metrics(analysis, TRACK_MEMORY_PSS, &metrics[PSS]);
    add_metrics(analysis, TRACK_MEMORY_RSS, &metrics[RSS]);
    return TRUE;
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    add_table(analysis, TRACK_MEMORY_PSS, NULL, "PSS by process");
    add_table(analysis, TRACK_MEMORY_RSS, "rss", "RSS by process");
    return analysis_add_plot(analysis, 0, error);
}

const Module memory_module = {
    .name = "memory",
    .summary = "Memory of each process over time",
    .needs = "dumpsys meminfo",
    .metrics = metrics,
    .measure = measure,
    .present = present,
    .plot = plot,
    .plot_parameters = PLOT_TAKES_NAMES,
};
