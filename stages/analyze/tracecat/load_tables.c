#include "stages/analyze/tracecat/load_tables.h"

#include "stages/analyze/cpu/app_load.h"
#include "stages/analyze/cpu/cpu_load.h"
#include "stages/analyze/cpu/process_windows.h"
#include "stages/analyze/time/windows.h"

static void add_cpu_columns(Table *table, int cpu_count) {
    for (int cpu = 0; cpu < cpu_count; cpu++) {
        g_autofree char *name = g_strdup_printf("cpu_load_%d", cpu);
        table_add_column(table, name, COLUMN_REAL, NULL);
    }
}

gboolean tracecat_cpu_load(Analysis *analysis, const Module *module, Table *table, GError **error) {
    const CpuGrid *grid = NULL;
    if (!load_grid_get(analysis, module->variant, FALSE, &grid, error))
        return FALSE;
    if (!grid)
        return TRUE;
    table_add_column(table, "timestamp", COLUMN_INT, NULL);
    add_cpu_columns(table, grid->cpu_count);
    for (guint window = 0; window < MAX(grid->full_windows, 1); window++) {
        table_put_int(table, cpu_grid_window(grid, window).end_ns);
        for (int cpu = 0; cpu < grid->cpu_count; cpu++)
            table_put_real(table, grid->cells[(size_t)cpu * grid->windows + window]);
    }
    return TRUE;
}

gboolean tracecat_cpu_load_summary(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                                   Table *table, GError **error) {
    static const Column columns[] = {{"cpu_id", COLUMN_INT},
                                     {"min_load", COLUMN_REAL},
                                     {"max_load", COLUMN_REAL},
                                     {"avg_load", COLUMN_REAL},
                                     {0}};
    const CpuGrid *grid = NULL;
    if (!load_grid_get(analysis, NULL, FALSE, &grid, error))
        return FALSE;
    if (!grid)
        return TRUE;
    table_add_columns(table, columns);
    g_autoptr(GPtrArray) groups = analysis_cpu_groups(analysis, grid->cpu_count);
    for (int cpu = 0; cpu < grid->cpu_count; cpu++) {
        LoadSummary summary = cpu_load_summarise(grid, groups->pdata[cpu]);
        table_put_int(table, cpu);
        table_put_real(table, summary.figures[LOAD_MIN]);
        table_put_real(table, summary.figures[LOAD_MAX]);
        table_put_real(table, summary.figures[LOAD_AVG]);
    }
    return TRUE;
}

gboolean tracecat_app_load(Analysis *analysis, const Module *module, Table *table, GError **error) {
    static const Column columns[] = {
        {"timestamp", COLUMN_INT}, {"proc_id", COLUMN_INT}, {"proc_name", COLUMN_TEXT}, {0}};
    const Usage *usage = app_load_usage(analysis, module);
    if (!usage)
        return TRUE;
    gint64 window_ns = analysis_window_ns(analysis);
    g_autoptr(ProcessWindows) windows = process_windows_new(usage, window_ns, error);
    if (!windows)
        return FALSE;
    table_add_columns(table, columns);
    add_cpu_columns(table, usage->source->cpu_count);
    gint64 full_windows = MAX(interval_length(usage->span->whole) / window_ns, 1);
    for (gint64 done = 0; done < full_windows && process_windows_next(windows); done++) {
        for (guint i = 0; i < usage->processes->len; i++) {
            const ProcessWindow *now = &windows->processes[i];
            table_put_int(table, windows->time.end_ns);
            table_put_int(table, now->process->id);
            table_put_text(table, now->process->name);
            for (int cpu = 0; cpu < usage->source->cpu_count; cpu++)
                table_put_real(table, process_windows_load(windows, (double)now->cpu_time_ns[cpu]));
        }
    }
    return TRUE;
}
