#include "stages/analyze/cpu/grid.h"

#include "base/parallel.h"
#include "stages/analyze/time/time_chart.h"
#include "stages/analyze/time/windows.h"

CpuGrid *cpu_grid_new(const Source *source, const Span *span, int cpu_count, GArray *edges_ns) {
    CpuGrid *grid = g_new(CpuGrid, 1);
    guint windows = edges_ns->len - 1;
    *grid = (CpuGrid){source, span, cpu_count, edges_ns, windows, windows};
    size_t cells = (size_t)cpu_count * windows;
    grid->cells = g_new(double, cells);
    for (size_t i = 0; i < cells; i++)
        grid->cells[i] = NAN;
    grid->averages = g_new(Average, cpu_count);
    for (int cpu = 0; cpu < cpu_count; cpu++)
        grid->averages[cpu] = AVERAGE_EMPTY;
    return grid;
}

CpuGrid *cpu_grid_new_windowed(const Source *source, const Span *span, int cpu_count,
                               gint64 window_ns, GError **error) {
    GArray *edges_ns = windows_lay(span, window_ns, cpu_count, error);
    if (!edges_ns)
        return NULL;
    CpuGrid *grid = cpu_grid_new(source, span, cpu_count, edges_ns);
    grid->window_ns = window_ns;
    grid->full_windows = interval_length(span->whole) / window_ns;
    return grid;
}

void cpu_grid_free(CpuGrid *grid) {
    if (!grid)
        return;
    g_array_unref(grid->edges_ns);
    g_free(grid->cells);
    g_free(grid->repeats);
    g_free(grid->averages);
    g_free(grid->assumed_ns);
    g_free(grid);
}

typedef struct {
    CpuGrid *grid;
    Steps *by_cpu;
    double scale;
} Filling;

static void fill_row(guint cpu, gpointer data) {
    const Filling *filling = data;
    CpuGrid *grid = filling->grid;
    double scale = filling->scale;
    g_auto(Steps) steps = filling->by_cpu[cpu];
    Average total = AVERAGE_EMPTY;
    gboolean more = steps_next(&steps);
    for (guint window = 0; window < grid->windows; window++) {
        Interval time = cpu_grid_window(grid, window);
        Average part = AVERAGE_EMPTY;
        while (more && steps.time.start_ns < time.end_ns) {
            average_add(&part, steps.value, interval_length(interval_overlap(steps.time, time)));
            if (steps.time.end_ns > time.end_ns)
                break;
            more = steps_next(&steps);
        }
        grid->cells[(size_t)cpu * grid->windows + window] = average_mean(&part) * scale;
        total = (Average){total.sum + part.sum * scale, total.known_ns + part.known_ns,
                          fmin(total.min, part.min * scale), fmax(total.max, part.max * scale)};
    }
    grid->averages[cpu] = total;
}

void cpu_grid_fill(CpuGrid *grid, Steps *by_cpu, double scale) {
    parallel_for(grid->cpu_count, fill_row, &(Filling){grid, by_cpu, scale});
}

double cpu_grid_cell(const CpuGrid *grid, const CpuGroup *group, guint window) {
    Average average = AVERAGE_EMPTY;
    for (guint i = 0; i < group->cpus->len && cpu_group_at(group, i) < grid->cpu_count; i++)
        average_add(&average, grid->cells[(size_t)cpu_group_at(group, i) * grid->windows + window],
                    1);
    return average_mean(&average);
}

GroupAverage cpu_grid_average(const CpuGrid *grid, const CpuGroup *group) {
    GroupAverage result = {NAN, NAN, NAN, 0};
    Average means = AVERAGE_EMPTY;
    for (guint i = 0; i < group->cpus->len && cpu_group_at(group, i) < grid->cpu_count; i++) {
        const Average *average = &grid->averages[cpu_group_at(group, i)];
        average_add(&means, average_mean(average), 1);
        result.min = fmin(result.min, average->min);
        result.max = fmax(result.max, average->max);
        gint64 assumed_ns = grid->assumed_ns ? grid->assumed_ns[cpu_group_at(group, i)] : 0;
        result.coverage +=
            (average->known_ns - (double)assumed_ns) / (double)grid->span->counted_ns;
    }
    result.mean = average_mean(&means);
    result.coverage /= group->cpus->len;
    return result;
}

static GPtrArray *groups_with_data(const CpuGrid *grid, const GPtrArray *groups) {
    GPtrArray *known = g_ptr_array_new();
    for (guint i = 0; i < groups->len; i++)
        if (!isnan(cpu_grid_average(grid, groups->pdata[i]).mean))
            g_ptr_array_add(known, groups->pdata[i]);
    return known;
}

void cpu_grid_write(const CpuGrid *grid, const GPtrArray *groups, const char *unit, Table *table) {
    g_autoptr(GPtrArray) known = groups_with_data(grid, groups);
    table_add_column(table, "time", COLUMN_REAL, "s");
    for (guint i = 0; i < known->len; i++)
        table_add_column(table, ((const CpuGroup *)known->pdata[i])->name, COLUMN_REAL, unit);
    for (guint window = 0; window < grid->windows; window++) {
        table_put_real(table, span_seconds(grid->span, cpu_grid_window(grid, window).start_ns));
        for (guint i = 0; i < known->len; i++)
            table_put_real(table, cpu_grid_cell(grid, known->pdata[i], window));
    }
}

void cpu_grid_plot(const CpuGrid *grid, const GPtrArray *groups, Chart *chart) {
    g_autoptr(GPtrArray) known = groups_with_data(grid, groups);
    for (guint i = 0; i < known->len; i++) {
        const CpuGroup *group = known->pdata[i];
        StepPlot plot = step_plot_start(chart, group->name, grid->span);
        for (guint window = 0; window < grid->windows; window++)
            step_plot_add(&plot, cpu_grid_window(grid, window), cpu_grid_cell(grid, group, window));
        step_plot_finish(&plot);
    }
    g_autofree char *window = grid->window_ns ? window_describe(grid->window_ns) : NULL;
    g_autoptr(GString) missing = g_string_new(NULL);
    for (guint i = 0; i < groups->len; i++) {
        const CpuGroup *group = groups->pdata[i];
        if (isnan(cpu_grid_average(grid, group).mean))
            g_string_append_printf(missing, "%s%s", missing->len ? ", " : "; no data for ",
                                   group->name);
    }
    chart_set_note(chart, "Mean of each %s%s", window ? window : "sampling interval", missing->str);
}

Chart *cpu_grid_heat_map(Analysis *analysis, const CpuGrid *grid, const char *name,
                         const char *title, const char *label) {
    g_autoptr(GPtrArray) cpus = analysis_cpu_groups(analysis, grid->cpu_count);
    g_ptr_array_set_size(cpus, grid->cpu_count);
    Chart *chart = time_chart_new(name, title, grid->span, label, "%");
    chart->kind = CHART_HEAT_MAP;
    chart->y[0].min = 0;
    chart->y[0].max = 100;
    cpu_grid_plot(grid, cpus, chart);
    return chart;
}
