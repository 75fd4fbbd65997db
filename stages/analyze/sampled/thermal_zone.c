/* thermal_zone: each sensor's temperature. */
#include "stages/analyze/sampled/sampled.h"

#define SCOPES "the zone's name, else zoneN"

static const MetricInfo metrics[] = {
    {"thermal.avg", "°C", BETTER_LOWER, OVERALL_NONE, SCOPES, "Mean, weighted by time"},
    {"thermal.min", "°C", BETTER_LOWER, OVERALL_NONE, SCOPES, "Lowest sample"},
    {"thermal.max", "°C", BETTER_LOWER, OVERALL_NONE, SCOPES, "Highest sample",
     .role = {.cause = CAUSE_CONDITION, .evidence = EVIDENCE_HINDRANCE}},
    {0},
};

/* A number or a range, as tracecat takes them, stands for the zones of those numbers. */
static void choose_by_number(const GPtrArray *zones, const char *parameter, GPtrArray *chosen) {
    Text text = text_of(parameter);
    gint64 first = 0;
    if (!text_take_int(&text, &first) || first < 0)
        return;
    gint64 last = first;
    if (text_take(&text, TEXT("-")))
        text_take_int(&text, &last);
    for (guint i = 0; !text.size && i < zones->len; i++) {
        int number = ((const Sampled *)zones->pdata[i])->track->number;
        if (number >= first && number <= last && !g_ptr_array_find(chosen, zones->pdata[i], NULL))
            g_ptr_array_add(chosen, zones->pdata[i]);
    }
}

static Chart *plot(Analysis *analysis, const Module *module, char **parameters,
                   G_GNUC_UNUSED GError **error) {
    enum { DEFAULT_LINES = 8 };
    g_autoptr(GPtrArray) zones = sampled_find_all(analysis, TRACK_THERMAL);
    guint count = zones->len;
    gboolean too_many = !*parameters && count > DEFAULT_LINES;
    if (too_many) {
        g_ptr_array_unref(zones);
        zones = sampled_rank_by_peak(analysis, TRACK_THERMAL);
        g_ptr_array_set_size(zones, DEFAULT_LINES);
    }
    g_autoptr(GPtrArray) chosen =
        *parameters ? sampled_choose(zones, parameters) : g_ptr_array_ref(zones);
    for (; *parameters; parameters++)
        choose_by_number(zones, *parameters, chosen);
    Chart *chart =
        sampled_chart(analysis, chosen, module->name, "Temperature", "Temperature", "°C", 1);
    if (too_many)
        chart_set_note(chart, "The hottest %d of %u zones", DEFAULT_LINES, count);
    return chart;
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    g_autoptr(GPtrArray) zones = sampled_rank_by_peak(analysis, TRACK_THERMAL);
    if (!zones->len)
        return TRUE;
    const Sampled *hottest = zones->pdata[0];
    g_autofree char *caveat = sampled_caveat(hottest);
    analysis_add_metric(analysis, hottest->source, "thermal.max", hottest->name, hottest->max,
                        hottest->coverage, sampled_basis(hottest), .headline = TRUE,
                        .caveat = caveat);
    for (guint i = 0; i < zones->len; i++) {
        const Sampled *zone = zones->pdata[i];
        sampled_add_metrics(analysis, zone, metrics, zone->name, 1);
    }
    return TRUE;
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    g_autoptr(GPtrArray) zones = sampled_rank_by_peak(analysis, TRACK_THERMAL);
    if (!zones->len)
        return TRUE;
    g_autoptr(Table) table =
        analysis_new_table(analysis, NULL, "Temperature by zone", TABLE_RANKED);
    sampled_write(zones, "zone", "°C", table);
    return analysis_add_plot(analysis, OVERVIEW_THERMAL, error);
}

const Module thermal_zone_module = {
    .name = "thermal_zone",
    .summary = "Temperature of each zone over time",
    .needs = "thermal_temperature events or samples of thermal zones",
    .metrics = metrics,
    .measure = measure,
    .present = present,
    .plot = plot,
    .plot_parameters = PLOT_TAKES_NAMES,
};
