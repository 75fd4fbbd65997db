/* memory: the peaks and growth of each process, from dumpsys or a trace, and the system's memory.
 */
#include "stages/analyze/memory/footprints.h"
#include "stages/analyze/memory/growth.h"
#include "stages/analyze/memory/memory_charts.h"
#include "stages/analyze/memory/system_memory.h"
#include "stages/analyze/sampled/sampled.h"

enum { PSS, RSS, ANON, SWAP, GPU, GROWTH };

static const MetricInfo metrics[] = {
    [PSS] = {"memory.pss", "KiB", BETTER_LOWER, OVERALL_APP, "process name",
             "Peak proportional set size, swap included", .headline = TRUE,
             .role = {.absence = ABSENCE_ZERO, .watch = WATCH_OVERALL}},
    [RSS] =
        {"memory.rss", "KiB", BETTER_LOWER, OVERALL_APP, "process name", "Peak resident set size",
         .role = {.absence = ABSENCE_ZERO, .watch = WATCH_OVERALL, .watch_unless = "memory.pss"}},
    [ANON] = {"memory.anon", "KiB", BETTER_LOWER, OVERALL_APP, "process name",
              "Peak anonymous memory: heaps and stacks",
              .role = {.absence = ABSENCE_ZERO, .cause = CAUSE_MEMORY}},
    [SWAP] = {"memory.swap", "KiB", BETTER_LOWER, OVERALL_APP, "process name",
              "Peak swapped memory", .role = {.absence = ABSENCE_ZERO, .cause = CAUSE_MEMORY}},
    [GPU] = {"memory.gpu", "KiB", BETTER_LOWER, OVERALL_APP, "process name, all", "Peak GPU memory",
             .role = {.absence = ABSENCE_ZERO, .watch = WATCH_OVERALL, .cause = CAUSE_MEMORY}},
    [GROWTH] = {"memory.growth", "KiB/min", BETTER_LOWER, OVERALL_APP, "process name",
                "Robust slope of anonymous memory plus swap, else of PSS, over at least 30 s",
                .headline = TRUE,
                .role = {.absence = ABSENCE_ZERO, .watch = WATCH_OVERALL, .watch_floor = 5 * 1024}},
    {"memory.available", "KiB", BETTER_HIGHER, OVERALL_EMPTY, "empty",
     "The least memory that the system had available", .role = {.cause = CAUSE_CONDITION}},
    {"memory.pressure", "%", BETTER_LOWER, OVERALL_EMPTY, "empty, full",
     "Share of the time in which some task, or every task, waited for memory",
     .role = {.cause = CAUSE_CONDITION}},
    {"memory.kills", "", BETTER_LOWER, OVERALL_ALL, "all, process name", "Low-memory kills",
     .role = {.growth = GROWTH_RARE,
              .absence = ABSENCE_ZERO,
              .watch = WATCH_OVERALL,
              .counted_by = "memory.kills",
              .cause = CAUSE_CONDITION,
              .outlives_app = TRUE}},
    {0},
};

static Chart *plot(Analysis *analysis, const Module *module, char **parameters,
                   G_GNUC_UNUSED GError **error) {
    enum { DEFAULT_LINES = 6 };
    g_autoptr(GPtrArray) all = sampled_rank_by_peak(analysis, TRACK_MEMORY_PSS);
    const Source *trace = analysis_memory_source(analysis);
    if (!all->len && trace)
        return memory_chart_of_traced(analysis, trace, parameters);
    g_autoptr(GPtrArray) chosen = sampled_choose(all, parameters);
    for (guint i = 0; !*parameters && i < all->len; i++) {
        Sampled *process = all->pdata[i];
        if (process->counted_ns && (i < DEFAULT_LINES || analysis_is_app(analysis, process->name)))
            g_ptr_array_add(chosen, process);
    }
    return sampled_chart(analysis, chosen, module->name, "Memory", "PSS", "MiB", 1.0 / 1024);
}

/* Returns whether dumpsys gave any. */
static gboolean add_dumped_peaks(Analysis *analysis, TrackKind kind, const MetricInfo *info) {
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
    return processes->len > 0;
}

static void add_dumped_growth(Analysis *analysis) {
    const char *name = metrics[GROWTH].name;
    g_autoptr(GPtrArray) processes = sampled_rank_by_peak(analysis, TRACK_MEMORY_PSS);
    for (guint i = 0; i < processes->len; i++) {
        const Sampled *process = processes->pdata[i];
        if (process->counted_ns < GROWTH_LEAST_SECONDS * NS_PER_S ||
            !analysis_keeps(analysis, name, process->name, i))
            continue;
        g_autoptr(Span) span = sampled_span(analysis, process);
        g_autofree char *caveat = sampled_caveat(process);
        analysis_add_metric(analysis, process->source, name, process->name,
                            growth_of_track(span, process->track), process->coverage, "of=pss",
                            .headline = processes->len == 1, .caveat = caveat);
    }
}

/* Events catch a peak that falls between polls, so the two do not compare. */
static const char *basis_of(const Footprint *process, MemoryKind kind) {
    return kind == MEMORY_GPU || (process->logged && kind != MEMORY_PSS) ? NULL : "from=polls";
}

static void add_traced_peaks(Analysis *analysis, const Source *source, MemoryKind kind,
                             const MetricInfo *info) {
    g_autoptr(GPtrArray) processes = footprints_by_peak(analysis, source, kind);
    for (guint i = 0; i < processes->len; i++) {
        const Footprint *process = processes->pdata[i];
        gboolean is_app = !g_strcmp0(process->name, analysis->options->app);
        if (analysis_keeps(analysis, info->name, process->name, i))
            analysis_add_metric(analysis, source, info->name, process->name, process->peaks[kind],
                                process->coverages[kind], basis_of(process, kind),
                                .headline = is_app && kind == MEMORY_RSS);
    }
}

static void add_traced_growth(Analysis *analysis, const Source *source) {
    const char *name = metrics[GROWTH].name;
    g_autoptr(GPtrArray) processes = footprints_by_growth(analysis, source);
    for (guint i = 0; i < processes->len; i++) {
        const Footprint *process = processes->pdata[i];
        if (analysis_keeps(analysis, name, process->name, i))
            analysis_add_metric(analysis, source, name, process->name, process->growth,
                                process->coverages[MEMORY_ANON]);
    }
}

/* Where a run has both, the peaks of dumpsys count, and the growth of the trace. */
static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Source *trace = analysis_memory_source(analysis);
    if (!add_dumped_peaks(analysis, TRACK_MEMORY_PSS, &metrics[PSS]) && trace)
        add_traced_peaks(analysis, trace, MEMORY_PSS, &metrics[PSS]);
    if (!add_dumped_peaks(analysis, TRACK_MEMORY_RSS, &metrics[RSS]) && trace)
        add_traced_peaks(analysis, trace, MEMORY_RSS, &metrics[RSS]);
    if (trace) {
        add_traced_peaks(analysis, trace, MEMORY_ANON, &metrics[ANON]);
        add_traced_peaks(analysis, trace, MEMORY_SWAP, &metrics[SWAP]);
        add_traced_peaks(analysis, trace, MEMORY_GPU, &metrics[GPU]);
        add_traced_growth(analysis, trace);
        system_memory_measure(analysis, trace);
    }
    add_dumped_growth(analysis);
    return TRUE;
}

static void add_dumped_table(Analysis *analysis, TrackKind kind, const char *suffix,
                             const char *title) {
    g_autoptr(GPtrArray) processes = sampled_rank_by_peak(analysis, kind);
    if (!processes->len)
        return;
    g_autoptr(Table) table = analysis_new_table(analysis, suffix, title, TABLE_RANKED);
    sampled_write(processes, "process", "KiB", table);
}

static void add_traced_table(Analysis *analysis, const Source *source) {
    static const MemoryKind kinds[] = {MEMORY_RSS, MEMORY_ANON, MEMORY_FILE, MEMORY_SWAP,
                                       MEMORY_GPU};
    static const Column columns[] = {
        {"process", COLUMN_TEXT},     {"pid", COLUMN_INT},
        {"rss", COLUMN_REAL, "MiB"},  {"anon", COLUMN_REAL, "MiB"},
        {"file", COLUMN_REAL, "MiB"}, {"swap", COLUMN_REAL, "MiB"},
        {"gpu", COLUMN_REAL, "MiB"},  {"growth", COLUMN_REAL, "MiB/min"},
        {"oom_score", COLUMN_INT},    {0}};
    g_autoptr(GPtrArray) processes = footprints_by_size(analysis, source);
    if (!processes->len)
        return;
    g_autoptr(Table) table =
        analysis_new_table(analysis, "peaks", "Peak memory by process", TABLE_RANKED);
    table_add_columns(table, columns);
    for (guint i = 0; i < processes->len; i++) {
        const Footprint *process = processes->pdata[i];
        ProcessId id = g_array_index(source->memory->owners, MemoryOwner, process->owner).process;
        table_put_text(table, process->name);
        table_put_int(table, g_array_index(analysis->store->processes, Process, id).pid);
        for (guint j = 0; j < G_N_ELEMENTS(kinds); j++)
            table_put_real(table, process->peaks[kinds[j]] / 1024);
        table_put_real(table, process->growth / 1024);
        table_put_real(table, process->peaks[MEMORY_OOM_SCORE]);
    }
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    const Source *trace = analysis_memory_source(analysis);
    add_dumped_table(analysis, TRACK_MEMORY_PSS, NULL, "PSS by process");
    add_dumped_table(analysis, TRACK_MEMORY_RSS, "rss", "RSS by process");
    Chart *stack = trace ? memory_stack_of_traced(analysis, trace) : NULL;
    analysis_add_chart(analysis, stack ? stack : memory_stack_of_dumps(analysis));
    if (!analysis_add_plot(analysis, 0, error))
        return FALSE;
    if (trace) {
        system_memory_present(analysis, trace);
        add_traced_table(analysis, trace);
    }
    return TRUE;
}

const Module memory_module = {
    .name = "memory",
    .summary = "Memory of each process and of the system over time, and low-memory kills",
    .needs = "dumpsys meminfo, or a trace with process polls, rss_stat or meminfo",
    .metrics = metrics,
    .measure = measure,
    .present = present,
    .plot = plot,
    .plot_parameters = PLOT_TAKES_NAMES,
};
