/* cpu_idle: the time that each CPU spent in each C-state. */
#include "base/parallel.h"
#include "stages/analyze/cpu/cpu_residency.h"
#include "stages/analyze/cpu/grid.h"
#include "stages/analyze/time/time_chart.h"
#include "stages/analyze/time/windows.h"

static const MetricInfo metrics[] = {
    {"cpu_idle.residency", "%", BETTER_NEITHER, OVERALL_NONE,
     "cpuN@C0, cpuN@active, cpuN@unknown; or a cluster for cpuN", "Share of the span in that state",
     .role = {.absence = ABSENCE_ZERO}},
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
    g_autofree Steps *steps = g_new(Steps, source->cpu_count);
    for (int cpu = 0; cpu < source->cpu_count; cpu++)
        steps[cpu] = steps_of_idle(span, source, cpu, READ_IDLE_SHARE);
    cpu_grid_fill(grid, steps, 1);
    analysis_add_chart(analysis, cpu_grid_heat_map(analysis, grid, "cpu_idle_heat_map",
                                                   "Time in any C-state", "Idle"));
    return TRUE;
}

/* The share of each group in each state that any CPU was in, so one never reached is a true 0. */
typedef struct {
    const Source *source;
    CpuResidency *residency;
    GPtrArray *groups; /* CpuGroup *, with `all` last */
    GArray *states;    /* Stay, with unknown last */
} Idling;

static void idling_free(Idling *idling) {
    cpu_residency_free(idling->residency);
    g_ptr_array_unref(idling->groups);
    g_array_unref(idling->states);
    g_free(idling);
}

DEFINE_CACHE(Idling, cached_idling, idling_free)

static void add_cpu(guint cpu, gpointer data) {
    const Idling *idling = data;
    g_auto(Steps) steps =
        steps_of_idle(idling->residency->span, idling->source, (int)cpu, READ_SAMPLE);
    residency_add_steps(idling->residency->cpus->pdata[cpu], &steps);
}

static const Idling *idling_of(Analysis *analysis, const Source *source) {
    Idling *idling = cached_idling_find(analysis->phase->cache, CACHE_ONLY);
    if (idling)
        return idling;
    const Span *span = analysis_span(analysis, source);
    idling = g_new(Idling, 1);
    idling->residency = cpu_residency_new(span, source->cpu_count);
    idling->source = source;
    parallel_for(source->cpu_count, add_cpu, idling);
    const GPtrArray *groups = idling->groups = analysis_cpu_groups(analysis, source->cpu_count);
    g_autoptr(Residency) all =
        cpu_residency_of(idling->residency, groups->pdata[groups->len - 1], BY_STATE);
    residency_add(all, CPU_ACTIVE, 0, 0);
    residency_add(all, STATE_UNKNOWN, 0, 0);
    idling->states = residency_list(all);
    return cached_idling_keep(analysis->phase->cache, CACHE_ONLY, idling);
}

/* In the order of the states; NULL when nothing is known of the group. */
static double *shares_of(const Idling *idling, const CpuGroup *group) {
    g_autoptr(Residency) sum = cpu_residency_of(idling->residency, group, BY_STATE);
    const GArray *states = idling->states;
    g_autofree double *shares = g_new0(double, states->len);
    for (guint i = 0; i < states->len; i++)
        shares[i] =
            cpu_residency_share(idling->residency, group,
                                residency_time_ns(sum, g_array_index(states, Stay, i).state, 0));
    return shares[states->len - 1] < 100 ? g_steal_pointer(&shares) : NULL;
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Source *source = find_source(analysis);
    const Idling *idling = source ? idling_of(analysis, source) : NULL;
    for (guint i = 0; idling && i + 1 < idling->groups->len; i++) {
        const CpuGroup *group = idling->groups->pdata[i];
        const GArray *states = idling->states;
        g_autofree double *shares = shares_of(idling, group);
        for (guint j = 0; shares && j < states->len; j++) {
            g_autofree char *state = idle_state_name(g_array_index(states, Stay, j).state);
            g_autofree char *scope = g_strdup_printf("%s@%s", group->name, state);
            analysis_add_metric(analysis, source, metrics->name, scope, shares[j],
                                1 - shares[states->len - 1] / 100, group->basis);
        }
    }
    return TRUE;
}

static void show_group(const Idling *idling, const CpuGroup *group, Table *table, Chart *chart) {
    g_autofree double *shares = shares_of(idling, group);
    if (!shares)
        return;
    guint category = chart_add_category(chart, group->name);
    table_put_text(table, group->name);
    for (guint i = 0; i < idling->states->len; i++) {
        table_put_real(table, shares[i]);
        series_add(chart->series->pdata[i], category, shares[i]);
    }
}

static gboolean present(Analysis *analysis, const Module *module, GError **error) {
    const Source *source = find_source(analysis);
    if (!source)
        return TRUE;
    const Idling *idling = idling_of(analysis, source);
    const GArray *states = idling->states;
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "C-state residency", TABLE_RANKED);
    Chart *chart = residency_chart_new(module->name, "C-state residency");
    chart->y[0].max = 100;
    table_add_column(table, "cpus", COLUMN_TEXT, NULL);
    for (guint i = 0; i < states->len; i++) {
        g_autofree char *name = idle_state_name(g_array_index(states, Stay, i).state);
        table_add_column(table, name, COLUMN_REAL, "%");
        chart_new_series(chart, name, SERIES_LINE);
    }
    for (guint i = 0; i + 1 < idling->groups->len; i++)
        show_group(idling, idling->groups->pdata[i], table, chart);
    analysis_add_chart(analysis, chart);
    return add_heat_map(analysis, source, error);
}

const Module cpu_idle_module = {
    .name = "cpu_idle",
    .summary = "Time of each CPU in each C-state",
    .needs = "cpu_idle events",
    .metrics = metrics,
    .measure = measure,
    .present = present,
    .plot = plot,
    .plot_parameters = PLOT_TAKES_CPUS,
};
