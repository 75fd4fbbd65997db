/* cpu_freq_stat and cpu_freq_stat2: the time at each frequency, crossed with the C-state. */
#include "base/parallel.h"
#include "stages/analyze/cpu/cpu_residency.h"
#include "stages/analyze/cpu/frequency_source.h"

DEFINE_CACHE(CpuResidency, cached_residency, cpu_residency_free)

#define SCOPES "cpuN@KHZ; or a cluster for cpuN"

static const MetricInfo metrics[] = {
    {"cpu_freq.residency", "%", BETTER_NEITHER, OVERALL_NONE, SCOPES,
     "Share of the span at that frequency, or at @unknown", .role = {.absence = ABSENCE_ZERO}},
    {"cpu_freq.active_residency", "%", BETTER_NEITHER, OVERALL_NONE, SCOPES,
     "Share of the span at that frequency and out of idle", .role = {.absence = ABSENCE_ZERO}},
    {0},
};

typedef struct {
    const FrequencySource *frequency;
    CpuResidency *residency;
} Crossing;

static void cross_cpu(guint index, gpointer data) {
    const Crossing *crossing = data;
    const FrequencySource *frequency = crossing->frequency;
    Residency *residency = crossing->residency->cpus->pdata[index];
    int cpu = (int)index;
    g_auto(Steps) clock = frequency_source_steps(frequency, cpu);
    g_auto(Steps) idle = steps_of_idle(frequency->span, frequency->source, cpu, READ_SAMPLE);
    gboolean has_idle = FALSE;
    for (Interval both = INTERVAL_NONE; steps_next_together(&clock, &idle, &both);) {
        residency_add(residency, state_of(clock.value), state_of(idle.value),
                      (double)(both.end_ns - both.start_ns));
        has_idle |= !isnan(idle.value);
    }
    residency_add_unused(residency, frequency_source_table(frequency, cpu),
                         has_idle ? CPU_ACTIVE : STATE_UNKNOWN);
}

static const CpuResidency *cross(Analysis *analysis, const Module *module,
                                 const FrequencySource *frequency) {
    CpuResidency *residency = cached_residency_find(analysis->phase->cache, (CacheKey){module});
    if (residency)
        return residency;
    residency = cpu_residency_new(frequency->span, frequency->cpu_count);
    parallel_for(frequency->cpu_count, cross_cpu, &(Crossing){frequency, residency});
    return cached_residency_keep(analysis->phase->cache, (CacheKey){module}, residency);
}

/* A group's residency, in the forms that the results need. */
typedef struct {
    const CpuResidency *cpus;
    const CpuGroup *group;
    Residency *crossed;
    GArray *stays;       /* Stay, by frequency and C-state */
    GArray *frequencies; /* Stay, by frequency; unknown is always there, and last */
    double coverage;
    double crossed_coverage; /* of the time in which both were known */
} GroupStays;

static double share_of(const GroupStays *group, double time_ns) {
    return cpu_residency_share(group->cpus, group->group, time_ns);
}

static GroupStays group_stays(const CpuResidency *cpus, const CpuGroup *group) {
    GroupStays result = {cpus, group, cpu_residency_of(cpus, group, BY_STATE_AND_SUBSTATE)};
    g_autoptr(Residency) frequencies = cpu_residency_of(cpus, group, BY_STATE);
    residency_add(frequencies, STATE_UNKNOWN, 0, 0);
    result.stays = residency_list(result.crossed);
    result.frequencies = residency_list(frequencies);
    result.coverage = 1 - share_of(&result, residency_time_ns(frequencies, STATE_UNKNOWN, 0)) / 100;
    for (guint i = 0; i < result.stays->len; i++) {
        const Stay *stay = &g_array_index(result.stays, Stay, i);
        if (stay->state != STATE_UNKNOWN && stay->substate != STATE_UNKNOWN)
            result.crossed_coverage += share_of(&result, stay->time_ns) / 100;
    }
    return result;
}

static void group_stays_clear(GroupStays *group) {
    residency_free(group->crossed);
    g_array_unref(group->stays);
    g_array_unref(group->frequencies);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GroupStays, group_stays_clear)

static void add_metrics(Analysis *analysis, const FrequencySource *frequency,
                        const GroupStays *group) {
    g_autofree char *basis = frequency_source_basis(frequency, group->group->basis);
    for (guint i = 0; i < group->frequencies->len && group->frequencies->len <= MAX_NAMED_STATES;
         i++) {
        const Stay *stay = &g_array_index(group->frequencies, Stay, i);
        g_autofree char *state = frequency_state_scope(stay->state);
        g_autofree char *scope = g_strdup_printf("%s@%s", group->group->name, state);
        analysis_add_metric(analysis, frequency->source, metrics[0].name, scope,
                            share_of(group, stay->time_ns), group->coverage, basis);
        if (group->crossed_coverage > 0 && stay->state != STATE_UNKNOWN)
            analysis_add_metric(
                analysis, frequency->source, metrics[1].name, scope,
                share_of(group, residency_time_ns(group->crossed, stay->state, CPU_ACTIVE)),
                group->crossed_coverage, basis);
    }
}

static void add_rows(Table *table, const GroupStays *group) {
    for (guint i = 0; i < group->stays->len; i++) {
        const Stay *stay = &g_array_index(group->stays, Stay, i);
        g_autofree char *state = idle_state_name(stay->substate);
        table_put_text(table, group->group->name);
        table_put_real(table, stay->state == STATE_UNKNOWN ? NAN : (double)stay->state / 1000);
        table_put_text(table, state);
        table_put_real(table, stay->time_ns / group->group->cpus->len / NS_PER_MS);
        table_put_real(table, share_of(group, stay->time_ns));
    }
}

/* A bar for each frequency, stacked by C-state. */
static Chart *chart_of(const char *name, const GroupStays *group) {
    g_autofree char *title = g_strdup_printf("Frequency residency of %s", group->group->name);
    Chart *chart = residency_chart_new(name, title);
    chart_label_axis(&chart->x, "Frequency", "MHz");
    if (group->coverage <= 0 || group->frequencies->len > MAX_NAMED_STATES)
        return chart;
    if (group->crossed_coverage > 0)
        chart_set_note(chart, "Each bar is split by C-state");
    g_autoptr(Residency) by_state = residency_new();
    for (guint i = 0; i < group->stays->len; i++)
        residency_add(by_state, g_array_index(group->stays, Stay, i).substate, 0, 0);
    g_autoptr(GArray) states = residency_list(by_state);
    for (guint i = 0; i < group->frequencies->len; i++) {
        const Stay *stay = &g_array_index(group->frequencies, Stay, i);
        if (stay->state == STATE_UNKNOWN && stay->time_ns == 0)
            continue;
        g_autofree char *label = frequency_state_label(stay->state);
        guint category = chart_add_category(chart, label);
        for (guint j = 0; j < states->len; j++) {
            gint64 state = g_array_index(states, Stay, j).state;
            if (i == 0) {
                g_autofree char *state_name = idle_state_name(state);
                chart_new_series(chart, group->crossed_coverage > 0 ? state_name : "Time",
                                 SERIES_LINE);
            }
            series_add(chart->series->pdata[j], category,
                       share_of(group, residency_time_ns(group->crossed, stay->state, state)));
        }
    }
    return chart;
}

static Chart *plot(Analysis *analysis, const Module *module, char **parameters, GError **error) {
    FrequencySource frequency;
    if (!frequency_source_for(analysis, module, &frequency))
        return NULL;
    g_autoptr(GPtrArray) groups =
        analysis_chosen_groups(analysis, frequency.cpu_count, parameters, error);
    if (!groups)
        return NULL;
    g_auto(GroupStays) group = group_stays(cross(analysis, module, &frequency), groups->pdata[0]);
    return chart_of(module->name, &group);
}

static gboolean measure(Analysis *analysis, const Module *module, G_GNUC_UNUSED GError **error) {
    FrequencySource frequency;
    if (!frequency_source_for(analysis, module, &frequency))
        return TRUE;
    const CpuResidency *residency = cross(analysis, module, &frequency);
    g_autoptr(GPtrArray) groups = analysis_cpu_groups(analysis, frequency.cpu_count);
    for (guint i = 0; i + 1 < groups->len; i++) {
        g_auto(GroupStays) group = group_stays(residency, groups->pdata[i]);
        if (group.coverage > 0)
            add_metrics(analysis, &frequency, &group);
    }
    return TRUE;
}

static gboolean present(Analysis *analysis, const Module *module, G_GNUC_UNUSED GError **error) {
    enum { MAX_CHARTS = 8 };
    static const Column columns[] = {{"cpus", COLUMN_TEXT},       {"frequency", COLUMN_REAL, "MHz"},
                                     {"idle_state", COLUMN_TEXT}, {"time", COLUMN_REAL, "ms"},
                                     {"share", COLUMN_REAL, "%"}, {0}};
    FrequencySource frequency;
    if (!frequency_source_for(analysis, module, &frequency))
        return TRUE;
    const CpuResidency *residency = cross(analysis, module, &frequency);
    g_autoptr(Table) table =
        analysis_new_table(analysis, NULL,
                           module->variant ? "Frequency residency by C-state, sampled"
                                           : "Frequency residency by C-state",
                           TABLE_RANKED);
    table_add_columns(table, columns);
    g_autoptr(GPtrArray) groups = analysis_cpu_groups(analysis, frequency.cpu_count);
    for (guint i = 0; i + 1 < groups->len; i++) {
        g_auto(GroupStays) group = group_stays(residency, groups->pdata[i]);
        if (group.coverage > 0)
            add_rows(table, &group);
    }
    if (frequency.polls_only && !analysis_was_asked(analysis))
        return TRUE; /* its charts would be coarse copies of cpu_freq_stat's */
    g_autoptr(GPtrArray) clusters =
        analysis_chosen_groups(analysis, frequency.cpu_count, NULL, NULL);
    for (guint i = 0; i < MIN(clusters->len, MAX_CHARTS); i++) {
        g_auto(GroupStays) group = group_stays(residency, clusters->pdata[i]);
        g_autofree char *name = g_strdup_printf("%s_%s", module->name, group.group->name);
        analysis_add_chart(analysis, chart_of(name, &group));
    }
    return TRUE;
}

#define TWIN_FIELDS                                                                                \
    .metrics = metrics, .measure = measure, .present = present, .plot = plot,                      \
    .plot_parameters = PLOT_TAKES_CPUS

const Module cpu_freq_stat_module = {"cpu_freq_stat",
                                     "Time of each CPU at each frequency, by C-state",
                                     FROM_ANY_FREQUENCIES, TWIN_FIELDS};
const Module cpu_freq_stat2_module = {"cpu_freq_stat2", "cpu_freq_stat, from samples only",
                                      FROM_POLLED_FREQUENCIES, TWIN_FIELDS};
