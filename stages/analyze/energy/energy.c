/* energy: what the power rails and the battery gave, and an estimate of who used it. */
#include "stages/analyze/energy/energy_views.h"
#include "stages/analyze/energy/power_chart.h"
#include "stages/analyze/frames/streams.h"

static const MetricInfo metrics[] = {
    {"energy.total", "mJ", BETTER_LOWER, OVERALL_ALL, "rail, all",
     "From the first reading to the last", .role = {.growth = GROWTH_TOTAL, .rate = "power.avg"}},
    {"power.avg", "mW", BETTER_LOWER, OVERALL_ALL, "rail, all, battery",
     "Energy over its time; the battery's is from current and voltage", .headline = TRUE,
     .role = {.watch = WATCH_OVERALL}},
    {"energy.subsystem", "mJ", BETTER_LOWER, OVERALL_NONE, "subsystem", "The sum of its rails",
     .role = {.growth = GROWTH_TOTAL}},
    {"power.subsystem", "mW", BETTER_LOWER, OVERALL_NONE, "subsystem", "The sum of its rails",
     .role = {.cause = CAUSE_POWER}},
    {"energy.per_frame", "mJ", BETTER_LOWER, OVERALL_EMPTY, "empty",
     "All rails, over the main stream's frames in the same time"},
    {"energy.estimate", "mJ", BETTER_LOWER, OVERALL_APP, "process",
     "An estimate: the CPU rails' energy, shared by cycles",
     .role = {.growth = GROWTH_TOTAL, .absence = ABSENCE_ZERO}},
    {"power.on_usb", "", BETTER_NEITHER, OVERALL_EMPTY, "empty",
     "1 if the phone had outside power at some time in the recording, else 0",
     .role = {.cause = CAUSE_CONDITION}},
    {0},
};

static char *caveat_of(Analysis *analysis, const Rails *rails, const EnergyUse *use) {
    if (use->resets)
        return g_strdup("leaves out the time in which a counter was reset");
    if (use == &rails->all && rails->unmeasured)
        return g_strdup_printf("leaves out %u %s read only once", rails->unmeasured,
                               rails->unmeasured == 1 ? "rail that was" : "rails that were");
    const Battery *battery = battery_get(analysis);
    if (use == &rails->all && battery && battery->on_usb)
        return g_strdup("the phone was on USB, so only its rails give its power");
    return NULL;
}

static void add_use(Analysis *analysis, const Rails *rails, const EnergyUse *use) {
    gboolean is_subsystem = !use->track && use != &rails->all;
    g_autofree char *caveat = caveat_of(analysis, rails, use);
    const char *basis = use->track ? NULL : rails->basis;
    analysis_add_metric(analysis, rails->source, is_subsystem ? "energy.subsystem" : "energy.total",
                        use->name, use->energy_mj, use->coverage, basis, .caveat = caveat);
    analysis_add_metric(analysis, rails->source, is_subsystem ? "power.subsystem" : "power.avg",
                        use->name, use->power_mw, use->coverage, basis, .caveat = caveat);
}

static void add_per_frame(Analysis *analysis, const Rails *rails) {
    const Pacing *frames = analysis_streams(analysis)->main;
    if (!frames || !frames->times->len ||
        !sources_share_clock(frames->stream->source, rails->source))
        return;
    g_autoptr(Rails) meanwhile = rails_within(analysis, rails->source, frames->span->whole);
    const Span *span = meanwhile->span;
    gint64 count = 0;
    for (guint i = 0; i < frames->stream->frames->len; i++) {
        gint64 ts_ns = g_array_index(frames->stream->frames, Frame, i).present_ns;
        count +=
            ts_ns > span->whole.start_ns && ts_ns <= span->whole.end_ns && span_keeps(span, ts_ns);
    }
    /* By way of power, as frames went on where a reset left the energy unknown. */
    double energy_mj = meanwhile->all.power_mw * (double)span->duration_ns / NS_PER_S;
    g_autofree char *basis =
        g_strconcat(rails->basis, ";frames=", frame_kind_name(frames->stream->kind), NULL);
    analysis_add_metric(
        analysis, rails->source, "energy.per_frame", "", count ? energy_mj / (double)count : NAN,
        MIN(meanwhile->all.coverage, frames->coverage), basis, .owner = frames->stream->name);
}

static void measure_rails(Analysis *analysis, const Rails *rails) {
    add_use(analysis, rails, &rails->all);
    for (guint i = 0; i < rails->subsystems->len; i++)
        add_use(analysis, rails, &g_array_index(rails->subsystems, EnergyUse, i));
    for (guint i = 0; i < rails->rails->len; i++)
        add_use(analysis, rails, &g_array_index(rails->rails, EnergyUse, i));
    add_per_frame(analysis, rails);
    const Estimate *estimate = estimate_get(analysis, rails);
    for (guint i = 0; estimate && i < estimate->ranked->len; i++) {
        const Consumer *process = estimate->ranked->pdata[i];
        if (analysis_keeps(analysis, "energy.estimate", process->name, i))
            analysis_add_metric(analysis, rails->source, "energy.estimate", process->name,
                                estimate->process_mj[process->rank], estimate->coverage);
    }
}

static void measure_battery(Analysis *analysis, const Battery *battery, gboolean has_rails) {
    const Span *span = analysis_span(analysis, battery->source);
    if (!interval_exists(span->whole))
        return;
    g_autofree char *usb =
        battery->on_usb
            ? g_strdup_printf("the phone was on USB (%s), so the battery's power is not given",
                              battery->on_usb)
            : NULL;
    analysis_add_metric(analysis, battery->source, "power.on_usb", "", usb != NULL, 1,
                        .headline = usb && !has_rails, .caveat = usb);
    BatteryDrain drain = battery_drain(analysis, battery, NULL);
    analysis_add_metric(
        analysis, battery->source, "power.avg", "battery", drain.power_mw, drain.coverage,
        .overall = !has_rails,
        .caveat = battery->confirmed ? NULL : "no fall of the charge shows that it was off USB");
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Rails *rails = rails_get(analysis);
    const Battery *battery = battery_get(analysis);
    if (rails)
        measure_rails(analysis, rails);
    if (battery)
        measure_battery(analysis, battery, rails != NULL);
    return TRUE;
}

static void report_rails(const Rails *rails) {
    if (rails->all.resets)
        source_add_issue(rails->source, ISSUE_DATA_LOSS,
                         "a power rail's counter fell back %d time%s; the energy since the reading "
                         "before is unknown",
                         (int)rails->all.resets, rails->all.resets == 1 ? "" : "s");
    if (rails->unmeasured == rails->rails->len)
        source_add_issue(rails->source, ISSUE_EMPTY,
                         "each power rail was read only once, and energy takes two readings; "
                         "record for longer than battery_poll_ms");
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    const Rails *rails = rails_get(analysis);
    const Battery *battery = battery_get(analysis);
    const Estimate *estimate = rails ? estimate_get(analysis, rails) : NULL;
    if (!analysis_add_plot(analysis, OVERVIEW_POWER, error))
        return FALSE;
    if (rails) {
        report_rails(rails);
        rails_present(analysis, rails);
    }
    if (estimate)
        estimate_present(analysis, estimate);
    if (battery)
        battery_present(analysis, battery);
    return TRUE;
}

static Chart *plot(Analysis *analysis, G_GNUC_UNUSED const Module *module, char **parameters,
                   G_GNUC_UNUSED GError **error) {
    return power_chart(analysis, parameters);
}

const Module energy_module = {
    .name = "energy",
    .summary = "Energy and power by rail, subsystem and frame, and an estimate by process",
    .needs = "power rails or battery counters, from Perfetto's android.power",
    .help = "energy(NAME, ...) charts subsystems, rails (with * for any text), all or battery.\n",
    .metrics = metrics,
    .measure = measure,
    .present = present,
    .plot = plot,
    .plot_parameters = PLOT_TAKES_NAMES,
};
