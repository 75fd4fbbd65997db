/* cpu_load, cpu_load2 and cpu_load_summary: how busy each CPU was. */
#include "stages/analyze/cpu/cpu_load.h"

#include "base/order.h"
#include "stages/analyze/percentile.h"
#include "stages/analyze/time/time_chart.h"

#define SCOPES "cpuN, cluster, all"

const MetricInfo cpu_load_metrics[] = {
    [LOAD_AVG] = {"cpu_load.avg", "%", BETTER_LOWER, OVERALL_ALL, SCOPES,
                  "Share of known time in which a task ran", .headline = TRUE},
    [LOAD_MIN] = {"cpu_load.min", "%", BETTER_LOWER, OVERALL_ALL, SCOPES,
                  "Load of the quietest full window", .windowed = TRUE},
    [LOAD_P50] = {"cpu_load.p50", "%", BETTER_LOWER, OVERALL_ALL, SCOPES,
                  "Median load of the full windows", .windowed = TRUE},
    [LOAD_P95] = {"cpu_load.p95", "%", BETTER_LOWER, OVERALL_ALL, SCOPES,
                  "95th percentile of the full windows", .windowed = TRUE},
    [LOAD_MAX] = {"cpu_load.max", "%", BETTER_LOWER, OVERALL_ALL, SCOPES,
                  "Load of the busiest full window", .windowed = TRUE},
    {0},
};

LoadSummary cpu_load_summarise(const CpuGrid *grid, const CpuGroup *group) {
    g_autoptr(GArray) loads = g_array_new(FALSE, FALSE, sizeof(double));
    const guint8 *repeats = grid->repeats && group->kind == GROUP_CPU
                                ? grid->repeats + (size_t)cpu_group_at(group, 0) * grid->windows
                                : NULL;
    for (guint window = 0; window < MAX(grid->full_windows, 1); window++) {
        double load = cpu_grid_cell(grid, group, window);
        if (!isnan(load) && !(repeats && repeats[window]))
            g_array_append_val(loads, load);
    }
    g_array_sort(loads, order_doubles);
    GroupAverage average = cpu_grid_average(grid, group);
    return (LoadSummary){{average.mean, doubles_percentile(loads, 0), doubles_percentile(loads, 50),
                          doubles_percentile(loads, 95), doubles_percentile(loads, 100)},
                         average.coverage,
                         loads->len};
}

static char *caveat_of(const LoadSummary *summary) {
    enum { ENOUGH_WINDOWS = 10 };
    return caveat_if_few(summary->windows, ENOUGH_WINDOWS, "window");
}

static void add_metrics(Analysis *analysis, const CpuGrid *grid, const CpuGroup *group) {
    LoadSummary summary = cpu_load_summarise(grid, group);
    g_autofree char *basis = g_strconcat(group->basis, grid->repeats ? ";from=ticks" : "", NULL);
    g_autofree char *caveat = caveat_of(&summary);
    for (LoadFigure figure = 0; figure < LOAD_FIGURES; figure++)
        analysis_add_metric(analysis, grid->source, cpu_load_metrics[figure].name, group->name,
                            summary.figures[figure], summary.coverage, basis,
                            .caveat = figure == LOAD_AVG ? NULL : caveat);
}

Chart *cpu_load_plot(Analysis *analysis, const Module *module, char **parameters, GError **error) {
    const CpuGrid *grid = NULL;
    if (!load_grid_get(analysis, module->variant, TRUE, &grid, error) || !grid)
        return NULL;
    g_autoptr(GPtrArray) groups =
        analysis_chosen_groups(analysis, grid->cpu_count, parameters, error);
    if (!groups)
        return NULL;
    Chart *chart = time_chart_new(module->name, grid->repeats ? "CPU load, sampled" : "CPU load",
                                  grid->span, "Load", "%");
    chart->y[0].min = 0;
    cpu_grid_plot(grid, groups, chart);
    return chart;
}

static gboolean find_grid(Analysis *analysis, const Module *module, const CpuGrid **grid,
                          GError **error) {
    *grid = NULL;
    if (module->variant && !analysis_was_asked(analysis) && !scheduler_source(analysis, NULL))
        return TRUE; /* it would only repeat cpu_load */
    return load_grid_get(analysis, module->variant, FALSE, grid, error);
}

gboolean cpu_load_measure(Analysis *analysis, const Module *module, GError **error) {
    const CpuGrid *grid = NULL;
    if (!find_grid(analysis, module, &grid, error))
        return FALSE;
    g_autoptr(GPtrArray) groups = grid ? analysis_cpu_groups(analysis, grid->cpu_count) : NULL;
    for (guint i = 0; groups && i < groups->len; i++)
        add_metrics(analysis, grid, groups->pdata[i]);
    return TRUE;
}

gboolean cpu_load_present(Analysis *analysis, const Module *module, GError **error) {
    const CpuGrid *grid = NULL;
    if (!find_grid(analysis, module, &grid, error))
        return FALSE;
    if (!grid)
        return TRUE;
    g_autoptr(GPtrArray) groups = analysis_cpu_groups(analysis, grid->cpu_count);
    g_autoptr(Table) table = analysis_new_table(
        analysis, NULL, module->variant ? "CPU load by window, sampled" : "CPU load by window",
        TABLE_SERIES);
    cpu_grid_write(grid, groups, "%", table);
    if (module->variant && !analysis_was_asked(analysis))
        return TRUE; /* its charts would be coarse copies of cpu_load's */
    if (!analysis_add_plot(analysis, OVERVIEW_LOAD, error) ||
        !load_grid_get(analysis, module->variant, TRUE, &grid, error))
        return FALSE;
    g_autofree char *name = g_strconcat(module->name, "_heat_map", NULL);
    analysis_add_chart(analysis,
                       cpu_grid_heat_map(analysis, grid, name, "Load of each CPU", "Load"));
    return TRUE;
}

static Chart *plot_summary(Analysis *analysis, const Module *module, char **parameters,
                           GError **error) {
    static const char *const labels[LOAD_FIGURES] = {"Average", "Minimum", "Median",
                                                     "95th percentile", "Maximum"};
    const CpuGrid *grid = NULL;
    if (!load_grid_get(analysis, NULL, FALSE, &grid, error) || !grid)
        return NULL;
    g_autoptr(GPtrArray) groups =
        *parameters ? analysis_chosen_groups(analysis, grid->cpu_count, parameters, error)
                    : analysis_cpu_groups(analysis, grid->cpu_count);
    if (!groups)
        return NULL;
    Chart *chart = chart_new(CHART_BARS, module->name, "CPU load in brief");
    chart_label_axis(&chart->y[0], "Load", "%");
    for (LoadFigure figure = 0; figure < LOAD_FIGURES; figure++)
        chart_new_series(chart, labels[figure], SERIES_LINE);
    for (guint i = 0; i < groups->len; i++) {
        const CpuGroup *group = groups->pdata[i];
        LoadSummary summary = cpu_load_summarise(grid, group);
        g_autofree char *caveat = caveat_of(&summary);
        /* One window's "minimum" would stand over the average of the whole span. */
        LoadFigure shown = summary.windows > 1 ? LOAD_FIGURES : 1;
        if (summary.windows == 1)
            chart_set_note(
                chart, "Only the average, as there is one full window; lower `window` for more");
        else if (caveat && summary.windows)
            chart_set_note(chart, "Each figure but the average %s; lower `window` for more",
                           caveat);
        chart_add_category(chart, group->name);
        for (LoadFigure figure = 0; figure < shown; figure++)
            series_add(chart->series->pdata[figure], i, summary.figures[figure]);
    }
    return chart;
}

static gboolean present_summary(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                                GError **error) {
    static const Column columns[] = {{"cpus", COLUMN_TEXT},          {"avg", COLUMN_REAL, "%"},
                                     {"min", COLUMN_REAL, "%"},      {"p50", COLUMN_REAL, "%"},
                                     {"p95", COLUMN_REAL, "%"},      {"max", COLUMN_REAL, "%"},
                                     {"coverage", COLUMN_REAL, "%"}, {0}};
    const CpuGrid *grid = NULL;
    if (!load_grid_get(analysis, NULL, FALSE, &grid, error))
        return FALSE;
    if (!grid)
        return TRUE;
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "CPU load in brief", TABLE_RANKED);
    table_add_columns(table, columns);
    g_autoptr(GPtrArray) groups = analysis_cpu_groups(analysis, grid->cpu_count);
    for (guint i = 0; i < groups->len; i++) {
        const CpuGroup *group = groups->pdata[i];
        LoadSummary summary = cpu_load_summarise(grid, group);
        table_put_text(table, group->name);
        for (LoadFigure figure = 0; figure < LOAD_FIGURES; figure++)
            table_put_real(table, summary.figures[figure]);
        table_put_real(table, 100 * summary.coverage);
    }
    return analysis_add_plot(analysis, 0, error);
}

const Module cpu_load_module = {
    .name = "cpu_load",
    .summary = "Load of each CPU and cluster over time",
    .needs = "sched_switch events, Instruments' cpu-state or /proc/stat samples",
    CPU_LOAD_FIELDS,
};

const Module cpu_load2_module = {
    .name = "cpu_load2",
    .summary = "cpu_load, from samples only",
    .needs = "/proc/stat samples",
    .variant = &(const LoadVariant){.ticks_only = TRUE},
    CPU_LOAD_FIELDS,
};

const Module cpu_load_summary_module = {
    .name = "cpu_load_summary",
    .summary = "Minimum, maximum, average and percentiles of the load",
    .needs = "sched_switch events, Instruments' cpu-state or /proc/stat samples",
    .metrics = cpu_load_metrics,
    .measure = cpu_load_measure,
    .present = present_summary,
    .plot = plot_summary,
    .plot_parameters = PLOT_TAKES_CPUS,
};
