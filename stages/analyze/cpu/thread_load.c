/* thread_load: the CPU time of each thread. */
#include "stages/analyze/cpu/usage.h"

static const MetricInfo metrics[] = {
    {"thread_load.time", "ms", BETTER_LOWER, OVERALL_NONE, "process/thread",
     "CPU time, by the thread's last name",
     .role = {.growth = GROWTH_TOTAL, .absence = ABSENCE_ZERO, .cause = CAUSE_THREAD}},
    {0},
};

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Usage *usage = usage_get(analysis, NULL);
    for (guint rank = 0; usage && rank < usage->threads->len; rank++) {
        const Consumer *thread = usage->threads->pdata[rank];
        if (analysis_keeps(analysis, metrics->name, thread->name, rank))
            analysis_add_metric(analysis, usage->source, metrics->name, thread->name,
                                thread->time_ns / NS_PER_MS, usage->coverage);
    }
    return TRUE;
}

static gboolean present(Analysis *analysis, const Module *module, G_GNUC_UNUSED GError **error) {
    static const Column columns[] = {{"process", COLUMN_TEXT},
                                     {"thread", COLUMN_TEXT},
                                     {"time", COLUMN_REAL, "ms"},
                                     {"load", COLUMN_REAL, "%"},
                                     {0}};
    const Usage *usage = usage_get(analysis, NULL);
    if (!usage)
        return TRUE;
    g_autoptr(GPtrArray) groups =
        analysis_chosen_groups(analysis, usage->source->cpu_count, NULL, NULL);
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "CPU time by thread", TABLE_RANKED);
    table_add_columns(table, columns);
    for (guint i = 0; i < groups->len; i++)
        table_add_column(table, ((const CpuGroup *)groups->pdata[i])->name, COLUMN_REAL, "ms");

    for (guint rank = 0; rank < usage->threads->len; rank++) {
        const Consumer *thread = usage->threads->pdata[rank];
        double time_ms = thread->time_ns / NS_PER_MS;
        table_put_text(table, thread->process);
        table_put_text(table, thread->thread);
        table_put_real(table, time_ms);
        table_put_real(table, 100.0 * thread->time_ns / (double)usage->span->counted_ns);
        for (guint i = 0; i < groups->len; i++)
            table_put_real(table,
                           usage_time_on(usage, thread->cpu_time_ns, groups->pdata[i]) / NS_PER_MS);
    }
    analysis_add_chart(
        analysis, usage_chart(analysis, usage, usage->threads, module->name, "CPU time by thread"));
    return TRUE;
}

const Module thread_load_module = {
    .name = "thread_load",
    .summary = "CPU time of each thread, by cluster",
    .needs = "sched_switch events or Instruments' cpu-state",
    .metrics = metrics,
    .measure = measure,
    .present = present,
};
