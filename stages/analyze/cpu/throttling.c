/* throttling: when a CPU's frequency limit fell, and what the frame rate did then. */
#include "base/order.h"
#include "stages/analyze/cpu/freq_limits.h"
#include "stages/analyze/cpu/groups.h"
#include "stages/analyze/frames/frame_views.h"
#include "stages/analyze/frames/streams.h"
#include "stages/analyze/time/time_chart.h"
#include "stages/analyze/time/windows.h"

static const MetricInfo metrics[] = {
    {"cpu_freq.capped", "%", BETTER_LOWER, OVERALL_NONE, "cpuN, cluster",
     "Share of the span with the limit under the top frequency",
     .role = {.cause = CAUSE_CONDITION, .evidence = EVIDENCE_HINDRANCE}},
    {0},
};

/* 100 while capped, else 0. */
static Average capped_share(const Span *span, const FreqLimit *limit) {
    Average capped = AVERAGE_EMPTY;
    g_auto(Steps) steps = freq_limit_steps(span, limit);
    while (steps_next(&steps)) {
        double khz = freq_limit_khz(limit, &steps);
        if (!isnan(khz))
            average_add(&capped, khz < limit->top_khz ? 100 : 0, interval_length(steps.time));
    }
    return capped;
}

static void measure_group(Analysis *analysis, const FreqLimits *all, const Average *shares,
                          const CpuGroup *group) {
    double sum = 0;
    double known_ns = 0;
    gboolean top_is_seen = FALSE;
    gboolean is_whole_clock = group->kind == GROUP_CLUSTER;
    for (guint i = 0; i < all->limits->len; i++) {
        const FreqLimit *limit = &g_array_index(all->limits, FreqLimit, i);
        for (guint member = 0; member < group->cpus->len; member++) {
            int cpu = cpu_group_at(group, member);
            if (cpu < limit->cpus.first_cpu || cpu > limit->cpus.last_cpu)
                continue;
            sum += shares[i].sum;
            known_ns += shares[i].known_ns;
            is_whole_clock |= limit->cpus.first_cpu == limit->cpus.last_cpu;
            top_is_seen |= limit->top_is_seen;
        }
    }
    double all_ns = (double)analysis_span(analysis, all->source)->counted_ns * group->cpus->len;
    if (known_ns > 0)
        analysis_add_metric(analysis, all->source, metrics->name, group->name, sum / all_ns,
                            known_ns / all_ns, group->basis, .headline = sum > 0 && is_whole_clock,
                            .caveat =
                                top_is_seen ? "takes the highest frequency seen as the top" : NULL);
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const FreqLimits *all = freq_limits_get(analysis);
    if (!all)
        return TRUE;
    g_autofree Average *shares = g_new(Average, all->limits->len);
    int cpu_count = 0;
    for (guint i = 0; i < all->limits->len; i++) {
        const FreqLimit *limit = &g_array_index(all->limits, FreqLimit, i);
        shares[i] = capped_share(analysis_span(analysis, all->source), limit);
        cpu_count = limit->cpus.last_cpu + 1;
    }
    g_autoptr(GPtrArray) groups = analysis_cpu_groups(analysis, cpu_count);
    for (guint i = 0; i + 1 < groups->len; i++)
        measure_group(analysis, all, shares, groups->pdata[i]);
    return TRUE;
}

typedef struct {
    Interval time; /* until the limit rose above this again, or the span ended */
    const FreqLimit *limit;
    double from_khz; /* NaN when it was not known */
    double to_khz;
} Fall;

static void find_falls(const Span *span, const FreqLimit *limit, GArray *falls) {
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint)); /* the lowest is last */
    double before_khz = NAN;
    g_auto(Steps) steps = freq_limit_steps(span, limit);
    while (steps_next(&steps)) {
        double khz = freq_limit_khz(limit, &steps);
        for (; open->len; g_array_set_size(open, open->len - 1)) {
            Fall *fall = &g_array_index(falls, Fall, g_array_index(open, guint, open->len - 1));
            if (khz <= fall->to_khz)
                break;
            fall->time.end_ns = steps.time.start_ns;
        }
        if (khz < fmin(before_khz, limit->top_khz)) {
            Fall fall = {{steps.time.start_ns, span->whole.end_ns}, limit, before_khz, khz};
            g_array_append_val(open, falls->len);
            g_array_append_val(falls, fall);
        }
        before_khz = khz;
    }
}

static int earliest_first(gconstpointer a, gconstpointer b) {
    return ORDER(((const Fall *)a)->time.start_ns, ((const Fall *)b)->time.start_ns);
}

/* Of the frames that were presented in that time. */
static double fps_within(const Pacing *frames, Interval time) {
    const FrameTime *all = frames ? (const FrameTime *)frames->times->data : NULL;
    guint count = frames ? frames->times->len : 0;
    guint first = 0;
    for (guint high = count; first < high;) {
        guint middle = (first + high) / 2;
        if (all[middle].time.end_ns <= time.start_ns)
            first = middle + 1;
        else
            high = middle;
    }
    Average length_ns = AVERAGE_EMPTY;
    for (guint i = first; i < count && all[i].time.end_ns <= time.end_ns; i++)
        average_add(&length_ns, (double)interval_length(all[i].time), 1);
    return NS_PER_S / average_mean(&length_ns);
}

static void write_falls(Analysis *analysis, const Span *span, const GArray *falls,
                        const Pacing *frames) {
    static const Column columns[] = {
        {"time", COLUMN_REAL, "s"},           {"cpus", COLUMN_TEXT},
        {"limit_before", COLUMN_REAL, "MHz"}, {"limit_after", COLUMN_REAL, "MHz"},
        {"lasted", COLUMN_REAL, "s"},         {"fps_before", COLUMN_REAL, "fps"},
        {"fps_after", COLUMN_REAL, "fps"},    {0}};
    const gint64 beside_ns = 2 * NS_PER_S;
    g_autoptr(Table) table = analysis_new_table(
        analysis, NULL, "Falls of a CPU's frequency limit, and the frame rate in 2 s either side",
        TABLE_SERIES);
    table_add_columns(table, columns);
    for (guint i = 0; i < falls->len; i++) {
        const Fall *fall = &g_array_index(falls, Fall, i);
        gint64 ts_ns = fall->time.start_ns;
        g_autofree char *cpus = clock_domain_name(fall->limit->cpus);
        table_put_real(table, span_seconds(span, ts_ns));
        table_put_text(table, cpus);
        table_put_real(table, fall->from_khz / 1000);
        table_put_real(table, fall->to_khz / 1000);
        table_put_real(table, (double)interval_length(fall->time) / NS_PER_S);
        table_put_real(table, fps_within(frames, (Interval){ts_ns - beside_ns, ts_ns}));
        table_put_real(table, fps_within(frames, (Interval){ts_ns, MIN(ts_ns + beside_ns,
                                                                       fall->time.end_ns)}));
    }
}

static const Pacing *frames_beside(Analysis *analysis, const Source *source) {
    const Pacing *main = analysis_streams(analysis)->main;
    return main && main->times->len && sources_share_clock(main->stream->source, source) ? main
                                                                                         : NULL;
}

static Chart *plot(Analysis *analysis, const Module *module, G_GNUC_UNUSED char **parameters,
                   G_GNUC_UNUSED GError **error) {
    const FreqLimits *all = freq_limits_get(analysis);
    if (!all)
        return NULL;
    const Span *span = analysis_span(analysis, all->source);
    Chart *chart = time_chart_new(module->name, "CPU frequency limits", span, "Limit", "MHz");
    chart->y[0].min = 0;
    for (guint i = 0; i < all->limits->len; i++) {
        const FreqLimit *limit = &g_array_index(all->limits, FreqLimit, i);
        g_autofree char *name = clock_domain_name(limit->cpus);
        StepPlot line = step_plot_start(chart, name, span);
        g_auto(Steps) steps = freq_limit_steps(span, limit);
        while (steps_next(&steps))
            step_plot_add(&line, steps.time, freq_limit_khz(limit, &steps) / 1000);
        step_plot_finish(&line);
    }
    return chart;
}

static gboolean present(Analysis *analysis, const Module *module, GError **error) {
    const FreqLimits *all = freq_limits_get(analysis);
    if (!all)
        return TRUE;
    const Span *span = analysis_span(analysis, all->source);
    g_autoptr(GArray) falls = g_array_new(FALSE, FALSE, sizeof(Fall));
    for (guint i = 0; i < all->limits->len; i++)
        find_falls(span, &g_array_index(all->limits, FreqLimit, i), falls);
    if (!falls->len)
        return TRUE;
    g_array_sort(falls, earliest_first);
    const Pacing *frames = frames_beside(analysis, all->source);
    write_falls(analysis, span, falls, frames);
    Chart *chart = plot(analysis, module, NULL, error);
    if (frames && windows_fit(frames->drawn_ns, analysis_window_ns(analysis), 1, NULL)) {
        g_autoptr(GPtrArray) streams = g_ptr_array_new();
        g_ptr_array_add(streams, (gpointer)frames);
        g_autoptr(Chart) fps = fps_chart(analysis, streams);
        chart_overlay(chart, fps);
    }
    chart->overview_rank = OVERVIEW_CPU_FREQ + 1;
    analysis_add_chart(analysis, chart);
    return TRUE;
}

const Module throttling_module = {
    .name = "throttling",
    .summary = "When a CPU's frequency limit fell, and what the frame rate did",
    .needs = "cpu_frequency_limits events",
    .metrics = metrics,
    .measure = measure,
    .present = present,
    .plot = plot,
};
