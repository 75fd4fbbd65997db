/* cpu_cycles: busy time multiplied by frequency. Load alone falls when the clock rises. */
#include "base/order.h"
#include "stages/analyze/cpu/usage.h"
#include "stages/analyze/frames/streams.h"
#include "stages/analyze/ranking_chart.h"

static const MetricInfo metrics[] = {
    {"cpu_cycles.total", "Mcycles", BETTER_LOWER, OVERALL_ALL, "cpuN, cluster, all, process",
     "Busy time multiplied by frequency",
     .role = {.growth = GROWTH_TOTAL, .absence = ABSENCE_ZERO}},
    {"cpu_cycles.per_frame", "Mcycles", BETTER_LOWER, OVERALL_APP, "the app",
     "Its cycles per second, over the main stream's frames per second",
     .role = {.absence = ABSENCE_ZERO, .watch = WATCH_OVERALL}},
    {"cpu_cycles.per_second", "Mcycles/s", BETTER_LOWER, OVERALL_APP, "process",
     "Its cycles over the span",
     .role = {.absence = ABSENCE_ZERO,
              .watch = WATCH_OVERALL,
              .watch_unless = "cpu_cycles.per_frame",
              .evidence = EVIDENCE_WORK}},
    {0},
};

static const double million = 1e6;

static Measure measure_group(const Usage *usage, const CpuGroup *group) {
    Measure measure = {usage->source, "cpu_cycles.total", group->name, NAN, 0, group->basis};
    for (guint i = 0; i < group->cpus->len; i++) {
        int cpu = cpu_group_at(group, i);
        if (cpu >= usage->source->cpu_count || isnan(usage->cpu_cycles[cpu]))
            continue;
        measure.value = fmax(measure.value, 0) + usage->cpu_cycles[cpu] / million;
        measure.coverage += usage->cycles_coverage[cpu] / group->cpus->len;
    }
    return measure;
}

static void add_row(Table *table, const char *kind, const Measure *measure) {
    table_put_text(table, kind);
    table_put_text(table, measure->scope);
    table_put_real(table, measure->value);
    table_put_real(table, 100 * measure->coverage);
}

static int most_cycles_first(gconstpointer a, gconstpointer b) {
    return ORDER((*(Consumer *const *)b)->cycles, (*(Consumer *const *)a)->cycles);
}

static double per_second(double amount, const Span *span) {
    return amount * NS_PER_S / (double)span->counted_ns;
}

/* The frames can come from another source, with a span of its own. */
static void add_rates(Analysis *analysis, const Usage *usage, Measure measure) {
    measure.name = "cpu_cycles.per_second";
    measure.value = per_second(measure.value, usage->span);
    analysis_add_measure(analysis, measure);
    if (g_strcmp0(measure.scope, analysis->options->app) != 0)
        return;
    const Pacing *frames = analysis_streams(analysis)->main;
    if (!frames || !frames->times->len)
        return;
    g_autofree char *basis = basis_new("frames", frame_kind_name(frames->stream->kind));
    measure.name = "cpu_cycles.per_frame";
    measure.value /= per_second((double)frames->count, frames->span);
    measure.coverage = MIN(measure.coverage, frames->coverage);
    measure.basis = basis;
    analysis_add_measure(analysis, measure);
}

/* Consumer *, without those that ran only while the frequency was unknown. */
static GPtrArray *rank_processes(const Usage *usage) {
    GPtrArray *processes = g_ptr_array_new();
    for (guint i = 0; i < usage->processes->len; i++)
        if (((const Consumer *)usage->processes->pdata[i])->cycles > 0)
            g_ptr_array_add(processes, usage->processes->pdata[i]);
    g_ptr_array_sort(processes, most_cycles_first);
    return processes;
}

/* CpuGroup *, with `all` last; NULL when no cycles are known. */
static GPtrArray *clocked_groups(Analysis *analysis, const Usage *usage) {
    if (!usage)
        return NULL;
    g_autoptr(GPtrArray) groups = analysis_cpu_groups(analysis, usage->source->cpu_count);
    Measure all = measure_group(usage, groups->pdata[groups->len - 1]);
    return isnan(all.value) ? NULL : g_steal_pointer(&groups);
}

static Measure measure_process(const Usage *usage, const GPtrArray *groups,
                               const Consumer *process) {
    return (Measure){usage->source, metrics->name, process->name, process->cycles / million,
                     measure_group(usage, groups->pdata[groups->len - 1]).coverage};
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Usage *usage = usage_get(analysis, NULL);
    g_autoptr(GPtrArray) groups = clocked_groups(analysis, usage);
    if (!groups)
        return TRUE;
    for (guint i = 0; i < groups->len; i++)
        analysis_add_measure(analysis, measure_group(usage, groups->pdata[i]));
    g_autoptr(GPtrArray) processes = rank_processes(usage);
    for (guint rank = 0; rank < processes->len; rank++) {
        const Consumer *process = processes->pdata[rank];
        if (!analysis_keeps(analysis, metrics->name, process->name, MIN(rank, process->rank)))
            continue;
        Measure cycles = measure_process(usage, groups, process);
        analysis_add_measure(analysis, cycles);
        add_rates(analysis, usage, cycles);
    }
    return TRUE;
}

static gboolean present(Analysis *analysis, const Module *module, G_GNUC_UNUSED GError **error) {
    static const Column columns[] = {{"kind", COLUMN_TEXT},
                                     {"name", COLUMN_TEXT},
                                     {"cycles", COLUMN_REAL, "Mcycles"},
                                     {"coverage", COLUMN_REAL, "%"},
                                     {0}};
    const Usage *usage = usage_get(analysis, NULL);
    g_autoptr(GPtrArray) groups = clocked_groups(analysis, usage);
    if (!groups)
        return TRUE;
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "CPU cycles", TABLE_RANKED);
    table_add_columns(table, columns);
    for (guint i = 0; i < groups->len; i++) {
        Measure cycles = measure_group(usage, groups->pdata[i]);
        add_row(table, "cpus", &cycles);
    }
    Chart *chart = ranking_chart_new(module->name, "CPU cycles by process", "Cycles", "Mcycles",
                                     usage->processes->len);
    chart_new_series(chart, "Cycles", SERIES_LINE);
    g_autoptr(GPtrArray) processes = rank_processes(usage);
    for (guint rank = 0; rank < processes->len; rank++) {
        Measure cycles = measure_process(usage, groups, processes->pdata[rank]);
        add_row(table, "process", &cycles);
        ranking_chart_add(chart, cycles.scope, &cycles.value);
    }
    analysis_add_chart(analysis, chart);
    return TRUE;
}

const Module cpu_cycles_module = {
    .name = "cpu_cycles",
    .summary = "Cycles spent by each CPU and process",
    .needs = "sched_switch events and CPU frequencies in one trace",
    .metrics = metrics,
    .measure = measure,
    .present = present,
};
