/* cpu_freq and cpu_freq2: each CPU's frequency over time. */
#include "stages/analyze/cpu/domains.h"
#include "stages/analyze/cpu/frequency_source.h"
#include "stages/analyze/cpu/grid.h"
#include "stages/analyze/time/time_chart.h"
#include "stages/analyze/time/windows.h"

static const double mhz_per_khz = 1e-3;

static const MetricInfo metrics[] = {
    {"cpu_freq.avg", "MHz", BETTER_NEITHER, OVERALL_NONE, "cpuN, cluster", "Mean over known time",
     .role = {.cause = CAUSE_CONDITION}},
    {"cpu_freq.min", "MHz", BETTER_NEITHER, OVERALL_NONE, "cpuN, cluster", "Lowest frequency held"},
    {"cpu_freq.max", "MHz", BETTER_NEITHER, OVERALL_NONE, "cpuN, cluster", "Highest frequency held",
     .role = {.evidence = EVIDENCE_SPEED}},
    {0},
};

/* How many of the group's CPUs, from that one on, share a clock. */
static guint count_sharing_clock(const GArray *domains, const CpuGroup *group, guint first) {
    guint end = first + 1;
    for (guint i = 0; i < domains->len; i++) {
        ClockDomain domain = g_array_index(domains, ClockDomain, i);
        while (cpu_group_at(group, first) >= domain.first_cpu && end < group->cpus->len &&
               cpu_group_at(group, end) <= domain.last_cpu)
            end++;
    }
    return end - first;
}

/* The CPUs of one clock are logged one after another, so the latest record speaks for them all.
 * Their mean would pass through frequencies that never were. */
static double clock_khz(const Steps *cpus, guint count) {
    const Steps *latest = cpus;
    for (const Steps *cpu = cpus + 1; cpu < cpus + count; cpu++)
        if (isnan(latest->value) ||
            (!isnan(cpu->value) && cpu->time.start_ns > latest->time.start_ns))
            latest = cpu;
    return latest->value;
}

/* The frequency of the group's clock at each instant. With several clocks, the mean of its CPUs. */
static void plot_group(Chart *chart, const FrequencySource *frequency, const GArray *domains,
                       const CpuGroup *group) {
    guint count = group->cpus->len;
    g_autofree Steps *cpus = g_new(Steps, count);
    g_autofree guint *sharing = g_new(guint, count);
    for (guint i = 0; i < count; i++) {
        cpus[i] = frequency_source_steps(frequency, cpu_group_at(group, i));
        sharing[i] = count_sharing_clock(domains, group, i);
    }
    if (count && sharing[0] < count) {
        g_autofree char *note = g_strdup_printf("%s is the mean of several clocks", group->name);
        chart_extend_note(chart, note);
    }
    StepPlot plot = step_plot_start(chart, group->name, frequency->span);
    for (gint64 now_ns = -TIME_LIMIT_NS;;) {
        Interval time = INTERVAL_ALL;
        guint i = 0;
        for (; i < count && (cpus[i].time.end_ns > now_ns || steps_next(&cpus[i])); i++)
            time = interval_overlap(time, cpus[i].time);
        if (i < count)
            break;
        Average mean = AVERAGE_EMPTY;
        for (i = 0; i < count; i += sharing[i])
            average_add(&mean, clock_khz(&cpus[i], sharing[i]), sharing[i]);
        step_plot_add(&plot, time, average_mean(&mean) * mhz_per_khz);
        now_ns = time.end_ns;
    }
    step_plot_finish(&plot);
    for (guint i = 0; i < count; i++)
        steps_clear(&cpus[i]);
}

static Chart *plot(Analysis *analysis, const Module *module, char **parameters, GError **error) {
    FrequencySource frequency;
    if (!frequency_source_for(analysis, module, &frequency))
        return NULL;
    g_autoptr(GPtrArray) groups =
        analysis_chosen_groups(analysis, frequency.cpu_count, parameters, error);
    if (!groups)
        return NULL;
    Chart *chart = time_chart_new(module->name,
                                  frequency.polls_only ? "CPU frequency, sampled" : "CPU frequency",
                                  frequency.span, "CPU frequency", "MHz");
    chart->y[0].min = 0;
    const GArray *domains = analysis_clock_domains(analysis, frequency.source);
    for (guint i = 0; i < groups->len; i++)
        plot_group(chart, &frequency, domains, groups->pdata[i]);
    return chart;
}

static void add_metrics(Analysis *analysis, const CpuGrid *grid, const CpuGroup *group,
                        const FrequencySource *frequency, gboolean is_key) {
    GroupAverage average = cpu_grid_average(grid, group);
    const double values[] = {average.mean, average.min, average.max};
    g_autofree char *basis = frequency_source_basis(frequency, group->basis);
    for (guint i = 0; i < G_N_ELEMENTS(values); i++)
        analysis_add_metric(analysis, grid->source, metrics[i].name, group->name, values[i],
                            average.coverage, basis, .headline = i == 0 && is_key);
}

DEFINE_CACHE(CpuGrid, cached_grid, cpu_grid_free)

static const CpuGrid *grid_of(Analysis *analysis, const FrequencySource *frequency,
                              GError **error) {
    CacheKey key = {analysis->module};
    CpuGrid *grid = cached_grid_find(analysis->phase->cache, key);
    if (grid)
        return grid;
    grid = cpu_grid_new_windowed(frequency->source, frequency->span, frequency->cpu_count,
                                 analysis_window_ns(analysis), error);
    if (!grid)
        return NULL;
    g_autofree Steps *steps = g_new(Steps, frequency->cpu_count);
    for (int cpu = 0; cpu < frequency->cpu_count; cpu++)
        steps[cpu] = frequency_source_steps(frequency, cpu);
    cpu_grid_fill(grid, steps, mhz_per_khz);
    return cached_grid_keep(analysis->phase->cache, key, grid);
}

/* Without `all`, as unlike cores have no useful mean. */
static GPtrArray *groups_of(Analysis *analysis, const CpuGrid *grid) {
    GPtrArray *groups = analysis_cpu_groups(analysis, grid->cpu_count);
    g_ptr_array_remove_index(groups, groups->len - 1);
    return groups;
}

/* A cluster, or a CPU that is in none of them, as a phone's one prime core is. */
static gboolean is_key(const GPtrArray *groups, const CpuGroup *group) {
    gboolean has_clusters = FALSE;
    for (guint i = 0; group->kind == GROUP_CPU && i < groups->len; i++) {
        const CpuGroup *cluster = groups->pdata[i];
        has_clusters |= cluster->kind == GROUP_CLUSTER;
        for (guint j = 0; cluster->kind == GROUP_CLUSTER && j < cluster->cpus->len; j++)
            if (cpu_group_at(cluster, j) == cpu_group_at(group, 0))
                return FALSE;
    }
    return has_clusters || group->kind == GROUP_CLUSTER;
}

static gboolean measure(Analysis *analysis, const Module *module, GError **error) {
    FrequencySource frequency;
    if (!frequency_source_for(analysis, module, &frequency))
        return TRUE;
    const CpuGrid *grid = grid_of(analysis, &frequency, error);
    g_autoptr(GPtrArray) groups = grid ? groups_of(analysis, grid) : NULL;
    for (guint i = 0; groups && i < groups->len; i++)
        add_metrics(analysis, grid, groups->pdata[i], &frequency, is_key(groups, groups->pdata[i]));
    return grid != NULL;
}

static gboolean present(Analysis *analysis, const Module *module, GError **error) {
    const CpuGrid *grid = cached_grid_find(analysis->phase->cache, (CacheKey){module});
    if (!grid)
        return TRUE;
    g_autoptr(GPtrArray) groups = groups_of(analysis, grid);
    g_autoptr(Table) table = analysis_new_table(
        analysis, NULL,
        module->variant ? "Mean CPU frequency by window, sampled" : "Mean CPU frequency by window",
        TABLE_SERIES);
    cpu_grid_write(grid, groups, "MHz", table);
    if (module->variant && !analysis_was_asked(analysis))
        return TRUE; /* its chart would be a coarse copy of cpu_freq's */
    return analysis_add_plot(analysis, OVERVIEW_CPU_FREQ, error);
}

#define TWIN_FIELDS                                                                                \
    .metrics = metrics, .measure = measure, .present = present, .plot = plot,                      \
    .plot_parameters = PLOT_TAKES_CPUS

const Module cpu_freq_module = {"cpu_freq", "Frequency of each CPU and cluster over time",
                                FROM_ANY_FREQUENCIES, TWIN_FIELDS};
const Module cpu_freq2_module = {"cpu_freq2", "cpu_freq, from samples only",
                                 FROM_POLLED_FREQUENCIES, TWIN_FIELDS};
