/* cpu_idle: the time that each CPU spent in each C-state. */
#include "stages/analyze/cpu/cpu_residency.h"
#include "stages/analyze/cpu/grid.h"
#include "stages/analyze/time/time_chart.h"
#include "stages/analyze/time/windows.h"

static const MetricInfo metrics[] = {
    {"cpu_idle.residency", "%", BETTER_NEITHER, OVERALL_NONE,
     "cpuN@C0, cpuN@active, cpuN@unknown; or a cluster for cpuN",
     "Share of the span in that state"},
    {0},
};

static const Source *find_source(Analysis *analysis) {
    const Source *source = analysis_source_with(analysis, TRACK_CPU_IDLE);
    return source && analysis_span(analysis, source)->counted_ns ? source : NULL;
}

static Chart *plot(Analysis *analysis, const Module *module, char **parameters, GError **error) {
    const Source *source = find_source(analysis);
    g_autoptr(GPtrArray) groups =
        source ? analysis_chosen_groups(analysis, source->cpu_count, parameters, error) : NULL;
    if (!groups)
        return NULL;
    const Span *span = analysis_span(analysis, source);
    Chart *chart = time_chart_new(module->name, "CPU idle state", span, "C-state", NULL);
    chart_set_note(chart, "-1 is active");
    for (guint i = 0; i < groups->len; i++) {
        const CpuGroup *group = groups->pdata[i];
        for (guint member = 0; member < group->cpus->len; member++) {
            int cpu = cpu_group_at(group, member);
            g_autofree char *name = g_strdup_printf("cpu%d", cpu);
            g_auto(Steps) steps = steps_of_idle(span, source, cpu, READ_SAMPLE);
            time_chart_add_steps(chart, name, span, &steps, 1);
        }
    }
    return chart;
}

static gboolean add_heat_map(Analysis *analysis, const Source *source, GError **error) {
    const Span *span = analysis_span(analysis, source);
    g_autoptr(CpuGrid) grid = cpu_grid_new_windowed(
        source, span, source->cpu_count, analysis_chart_window_ns(analysis, span), error);
    if (!grid)
        return FALSE;
    for (int cpu = 0; cpu < source->cpu_count; cpu++) {
        g_auto(Steps) steps = steps_of_idle(span, source, cpu, READ_IDLE_SHARE);
        cpu_grid_fill(grid, cpu, &steps, 1);
    }
    analysis_add_chart(analysis, cpu_grid_heat_map(analysis, grid, "cpu_idle_heat_map",
                                                   "Time in any C-state", "Idle"));
    return TRUE;
}

/* `states` are those that any CPU was in, so a state that this group never reached is a true 0. */
static void add_group(Analysis *analysis, const Source *source, const CpuResidency *residency,
                      const CpuGroup *group, const GArray *states, Table *table, Chart *chart) {
    g_autoptr(Residency) sum = cpu_residency_of(residency, group, BY_STATE);
    double unknown =
        cpu_residency_share(residency, group, residency_time_ns(sum, STATE_UNKNOWN, 0));
    if (unknown >= 100)
        return;
    guint category = chart_add_category(chart, group->name);
    table_put_text(table, group->name);
    for (guint i = 0; i < states->len; i++) {
        Series *series = chart->series->pdata[i];
        gint64 state = g_array_index(states, Stay, i).state;
        double share = cpu_residency_share(residency, group, residency_time_ns(sum, state, 0));
        g_autofree char *scope = g_strdup_printf("%s@%s", group->name, series->name);
        analysis_add_metric(analysis, source, metrics->name, scope, share, 1 - unknown / 100,
                            group->basis);
        table_put_real(table, share);
        series_add(series, category, share);
    }
}

static gboolean run(Analysis *analysis, const Module *module, GError **error) {
    const Source *source = find_source(analysis);
    if (!source)
        return TRUE;
    const Span *span = analysis_span(analysis, source);
    g_autoptr(CpuResidency) residency = cpu_residency_new(span, source->cpu_count);
    for (int cpu = 0; cpu < source->cpu_count; cpu++) {
        g_auto(Steps) steps = steps_of_idle(span, source, cpu, READ_SAMPLE);
        residency_add_steps(residency->cpus->pdata[cpu], &steps);
    }
    g_autoptr(GPtrArray) groups = analysis_cpu_groups(analysis, source->cpu_count);
    g_autoptr(Residency) all =
        cpu_residency_of(residency, groups->pdata[groups->len - 1], BY_STATE);
    residency_add(all, CPU_ACTIVE, 0, 0);
    residency_add(all, STATE_UNKNOWN, 0, 0);
    g_autoptr(GArray) states = residency_list(all);

    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "C-state residency", TABLE_RANKED);
    Chart *chart = residency_chart_new(module->name, "C-state residency");
    chart->y[0].max = 100;
    table_add_column(table, "cpus", COLUMN_TEXT, NULL);
    for (guint i = 0; i < states->len; i++) {
        g_autofree char *name = idle_state_name(g_array_index(states, Stay, i).state);
        table_add_column(table, name, COLUMN_REAL, "%");
        chart_new_series(chart, name, SERIES_LINE);
    }
    for (guint i = 0; i + 1 < groups->len; i++)
        add_group(analysis, source, residency, groups->pdata[i], states, table, chart);
    analysis_add_chart(analysis, chart);
    return add_heat_map(analysis, source, error);
}

const Module cpu_idle_module = {
    .name = "cpu_idle",
    .summary = "Time of each CPU in each C-state",
    .needs = "cpu_idle events",
    .metrics = metrics,
    .run = run,
    .plot = plot,
    .plot_parameters = PLOT_TAKES_CPUS,
};
