#include "stages/analyze/energy/battery.h"

#include "stages/analyze/time/time_chart.h"

DEFINE_CACHE(Battery, cached_battery, g_free)

/* A counter over the whole recording. NaN without readings. */
typedef struct {
    const Track *track;
    Average each;
    double change; /* from the first to the last */
} Trend;

static Trend trend_of(const Source *source, const char *name) {
    Trend trend = {NULL, AVERAGE_EMPTY, NAN};
    for (guint i = 0; i < source->tracks->len && !trend.track; i++) {
        const Track *track = source->tracks->pdata[i];
        if (track->kind == TRACK_COUNTER && !track->writer && track->samples.count &&
            g_str_equal(names_text(source->store->names, track->name), name))
            trend.track = track;
    }
    double first = NAN;
    g_auto(SpoolCursor) cursor = spool_cursor(trend.track ? &trend.track->samples : NULL);
    for (const TrackValue *reading; (reading = spool_next(&cursor));) {
        first = isnan(first) ? reading->value : first;
        trend.change = reading->value - first;
        average_add(&trend.each, reading->value, 1);
    }
    return trend;
}

typedef struct {
    Trend current;
    Trend charge;
    Trend level;
    Trend plugged;
} Signs;

/* No battery holds under 20 mAh or gives 20 A, so smaller numbers may be in mAh or mA. */
static const double most_in_milli = 20000;

/* Android asks for µA. Returns NaN for a trickle that the charge does not bear out as mA. */
static double size_of_unit_ma(const Signs *signs) {
    const double coarsest_counter_mah = 10;
    const Average *current = &signs->current.each;
    if (MAX(-current->min, current->max) >= most_in_milli)
        return 1e-3;
    double hours = (double)interval_length(signs->current.track->samples.extent) / NS_PER_S / 3600;
    double if_ma_mah = fabs(average_mean(current)) * hours;
    double used_mah = -signs->charge.change / (signs->charge.each.max < most_in_milli ? 1 : 1000);
    if (used_mah > 0)
        return if_ma_mah / used_mah < sqrt(1000) ? 1 : 1e-3;
    gboolean contradicted = used_mah == 0 && if_ma_mah > coarsest_counter_mah;
    return !contradicted && (signs->plugged.track || !(signs->level.each.min >= 100)) ? 1 : NAN;
}

static const char *sign_of_usb(const Signs *signs, gboolean confirmed) {
    const Average *current = &signs->current.each;
    if (signs->plugged.track)
        return signs->plugged.each.max > 0 ? "the device says so" : NULL;
    if (signs->charge.change > 0 || signs->level.change > 0)
        return "the battery's charge rose";
    if (current->min < 0 && current->max > 0)
        return "current flowed both into and out of the battery";
    if (current->max > 0 && !confirmed)
        return "the current is positive, and the charge did not fall";
    if (signs->current.track && isnan(size_of_unit_ma(signs)))
        return "the battery gave next to no current";
    return NULL;
}

static Battery battery_of(const Source *source) {
    Signs signs = {trend_of(source, "battery/current"), trend_of(source, "battery/charge"),
                   trend_of(source, "battery/level"), trend_of(source, "battery/plugged")};
    if (!signs.current.track)
        signs.current = trend_of(source, "battery/mean_current");
    /* A gauge that has no such reading gives zeros. */
    if (signs.current.each.min == 0 && signs.current.each.max == 0)
        signs.current.track = NULL;
    Battery battery = {source, signs.current.track, trend_of(source, "battery/voltage").track,
                       .ma_per_unit = NAN};
    battery.confirmed = signs.plugged.track || signs.charge.change < 0 || signs.level.change < 0;
    battery.on_usb = sign_of_usb(&signs, battery.confirmed);
    if (battery.current && !battery.on_usb)
        battery.ma_per_unit = copysign(size_of_unit_ma(&signs), average_mean(&signs.current.each));
    return battery;
}

/* Higher for a source that says more. */
static int worth(const Battery *battery) {
    if (battery->on_usb)
        return 4;
    return battery->current ? 2 + (battery->voltage != NULL) : battery->confirmed;
}

const Battery *battery_get(Analysis *analysis) {
    const Battery *kept = cached_battery_find(analysis->cache, CACHE_ONLY);
    if (!kept) {
        Battery best = {0};
        const Source *source = NULL;
        for (guint i = 0; (source = analysis_source(analysis, i)); i++) {
            Battery next = battery_of(source);
            best = worth(&next) > worth(&best) ? next : best;
        }
        kept = cached_battery_keep(analysis->cache, CACHE_ONLY, g_memdup2(&best, sizeof best));
    }
    return kept->source ? kept : NULL;
}

BatteryDrain battery_drain(Analysis *analysis, const Battery *battery, Chart *chart) {
    if (isnan(battery->ma_per_unit))
        return (BatteryDrain){NAN, NAN, 0};
    g_autoptr(Span) span =
        analysis_span_over(analysis, battery->source, battery->current->samples.extent);
    Average current_ma = AVERAGE_EMPTY;
    Average power_mw = AVERAGE_EMPTY;
    StepPlot plot = chart ? step_plot_start(chart, "battery", span) : (StepPlot){0};
    g_auto(Steps) current = steps_of_track(span, battery->current);
    g_auto(Steps) voltage =
        steps_of_track(span, battery->voltage ? battery->voltage : battery->current);
    for (Interval both = INTERVAL_NONE; steps_next_together(&current, &voltage, &both);) {
        double ma = current.value * battery->ma_per_unit;
        double mw = battery->voltage && voltage.value > 0 ? ma * voltage.value / 1000 : NAN;
        average_add(&current_ma, ma, interval_length(both));
        average_add(&power_mw, mw, interval_length(both));
        if (chart)
            step_plot_add(&plot, both, mw);
    }
    if (chart)
        step_plot_finish(&plot);
    gint64 whole_ns = analysis_span(analysis, battery->source)->counted_ns;
    return (BatteryDrain){average_mean(&current_ma), average_mean(&power_mw),
                          whole_ns ? power_mw.known_ns / (double)whole_ns : 0};
}
