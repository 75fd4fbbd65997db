/* ios_cpu_load, ios_app_load and ios_cpu_freq: tracecat's modules for Instruments. */
#include "stages/analyze/cpu/app_load.h"
#include "stages/analyze/cpu/cpu_load.h"
#include "stages/analyze/time/span_records.h"
#include "stages/analyze/time/time_chart.h"
#include "stages/store/model/instruments.h"

#define NEEDS "Instruments' cpu-state or thread-state table"

static const LoadVariant from_instruments = {.format = XCTRACE_FORMAT};

const Module ios_cpu_load_module = {
    .name = "ios_cpu_load",
    .summary = "cpu_load, from Instruments only",
    .needs = NEEDS,
    .on_request = TRUE,
    .variant = &from_instruments,
    CPU_LOAD_FIELDS,
};

const Module ios_app_load_module = {
    .name = "ios_app_load",
    .summary = "app_load, from Instruments only",
    .needs = NEEDS,
    .on_request = TRUE,
    .variant = &from_instruments,
    APP_LOAD_FIELDS,
};

static const MetricInfo metrics[] = {
    {"ios_cpu_freq.estimate", "MHz", BETTER_NEITHER, OVERALL_NONE, "cpuN",
     "Mean of the estimates, each held until the next; not a measurement"},
    {0},
};

static const Source *wake_source(const Analysis *analysis) {
    return analysis_source_of_events(analysis, &idle_wake_events);
}

/* In whole MHz. An iPhone 12's wake takes 167 ns at 1823 MHz. */
static gboolean next_estimate(SpoolCursor *wakes, int cpu, TrackValue *estimate) {
    const IdleWake *wake = spool_next(wakes);
    while (wake && wake->cpu != cpu)
        wake = spool_next(wakes);
    if (wake)
        *estimate = (TrackValue){wake->ts_ns,
                                 wake->dur_ns ? floor(1823.0 * 167 / (double)wake->dur_ns) : NAN};
    return wake != NULL;
}

static void plot_cpu(Chart *chart, const Source *source, const Span *span, int cpu) {
    g_autofree char *name = g_strdup_printf("cpu%d", cpu);
    g_auto(SpoolCursor) wakes = span_records(span, source_events(source, &idle_wake_events));
    StepPlot plot = step_plot_start(chart, name, span);
    TrackValue held = {0, NAN};
    for (TrackValue next; next_estimate(&wakes, cpu, &next);) {
        if (!isnan(held.value))
            step_plot_add(&plot, (Interval){held.ts_ns, next.ts_ns}, held.value);
        held = next;
    }
    if (!isnan(held.value))
        step_plot_add(&plot, (Interval){held.ts_ns, held.ts_ns}, held.value);
    step_plot_finish(&plot);
}

static Chart *plot(Analysis *analysis, const Module *module, char **parameters, GError **error) {
    const Source *source = wake_source(analysis);
    g_autoptr(GPtrArray) groups =
        source ? analysis_chosen_groups(analysis, source->cpu_count, parameters, error) : NULL;
    if (!groups)
        return NULL;
    const Span *span = analysis_span(analysis, source);
    Chart *chart = time_chart_new(module->name, "CPU frequency, estimated", span,
                                  "Estimated frequency", "MHz");
    chart_set_note(chart, "An estimate from the kernel's wakes, with an iPhone 12's constants");
    gboolean drawn[MAX_CPUS] = {0};
    for (guint i = 0; i < groups->len; i++) {
        const CpuGroup *group = groups->pdata[i];
        for (guint j = 0; j < group->cpus->len; j++) {
            int cpu = cpu_group_at(group, j);
            if (cpu < source->cpu_count && !drawn[cpu]++)
                plot_cpu(chart, source, span, cpu);
        }
    }
    return chart;
}

static void measure_cpu(Analysis *analysis, const Source *source, int cpu) {
    const Span *span = analysis_span(analysis, source);
    g_auto(SpoolCursor) wakes = span_records(span, source_events(source, &idle_wake_events));
    Average average = AVERAGE_EMPTY;
    TrackValue held = {0, NAN};
    for (TrackValue next; next_estimate(&wakes, cpu, &next);) {
        average_add(&average, held.value,
                    span_counted_ns(span, (Interval){held.ts_ns, next.ts_ns}));
        held = next;
    }
    g_autofree char *scope = g_strdup_printf("cpu%d", cpu);
    analysis_add_metric(analysis, source, metrics->name, scope,
                        average.known_ns > 0 ? average_mean(&average) : held.value,
                        average.known_ns / (double)MAX(span->counted_ns, 1));
}

static void add_rows(Table *table, const Source *source, const Span *span, int cpu) {
    g_auto(SpoolCursor) wakes = span_records(span, source_events(source, &idle_wake_events));
    for (TrackValue next; next_estimate(&wakes, cpu, &next);) {
        table_put_int(table, cpu);
        table_put_int(table, next.ts_ns);
        table_put_int(table, (gint64)next.value);
    }
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Source *source = wake_source(analysis);
    for (int cpu = 0; source && cpu < source->cpu_count; cpu++)
        measure_cpu(analysis, source, cpu);
    return TRUE;
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    const Source *source = wake_source(analysis);
    if (!source)
        return TRUE;
    g_autoptr(Table) table =
        analysis_new_table(analysis, NULL, "CPU frequency, estimated", TABLE_DETAIL);
    table_add_columns(table, (const Column[]){{"cpu_id", COLUMN_INT},
                                              {"timestamp", COLUMN_INT, "ns"},
                                              {"cpu_freq", COLUMN_INT, "MHz"},
                                              {0}});
    for (int cpu = 0; cpu < source->cpu_count; cpu++)
        add_rows(table, source, analysis_span(analysis, source), cpu);
    return analysis_add_plot(analysis, 0, error);
}

const Module ios_cpu_freq_module = {
    .name = "ios_cpu_freq",
    .summary = "An estimate of an iPhone's CPU frequency, as tracecat makes it",
    .needs = "Instruments' cpu-state table, with interrupts on cores 0 to 3",
    .help = "Instruments records no frequency. This takes the kernel's short run after an\n"
            "interrupt to cost a fixed number of cycles. The constants are those of an\n"
            "iPhone 12's efficiency cores; other cores get no estimate.\n",
    .metrics = metrics,
    .on_request = TRUE,
    .measure = measure,
    .present = present,
    .plot = plot,
    .plot_parameters = PLOT_TAKES_CPUS,
};
