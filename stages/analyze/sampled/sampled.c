#include "stages/analyze/sampled/sampled.h"

#include "base/order.h"
#include "stages/analyze/time/span_records.h"
#include "stages/analyze/time/time_chart.h"

DEFINE_CACHE(GPtrArray, cached_tracks, g_ptr_array_unref)

static gboolean last_holds(const Track *track) {
    return track->on_change && !track->polled;
}

static Interval held_time(const Source *source, const Track *track) {
    Interval time = track->samples.extent;
    if (last_holds(track))
        time.end_ns = MAX(time.end_ns, source_span(source).end_ns);
    return time;
}

static Correction correction_of(const Track *track, const Span *span, const Average *held) {
    if (!last_holds(track))
        return RULE_NEVER_CORRECTED;
    return corrected_if(span->whole.end_ns > track->samples.extent.end_ns && held->min < held->max);
}

Span *sampled_span(Analysis *analysis, const Sampled *sampled) {
    return analysis_span_over(analysis, sampled->source,
                              held_time(sampled->source, sampled->track));
}

static Sampled *measure(Analysis *analysis, const Source *source, const Track *track) {
    g_autoptr(Span) span = analysis_span_over(analysis, source, held_time(source, track));
    Average held = AVERAGE_EMPTY;
    g_auto(Steps) steps = steps_of_track(span, track);
    double zero_ns = 0;
    while (steps_next(&steps)) {
        average_add(&held, steps.value, interval_length(steps.time));
        zero_ns += steps.value == 0 ? (double)interval_length(steps.time) : 0;
    }
    Average each = AVERAGE_EMPTY;
    g_auto(SpoolCursor) cursor = span_records(span, &track->samples);
    const TrackValue *sample = NULL;
    while ((sample = spool_next(&cursor)))
        average_add(&each, sample->value, 1);

    gint64 whole_ns = analysis_span(analysis, source)->counted_ns;
    Sampled *sampled = g_new(Sampled, 1);
    *sampled = (Sampled){
        .source = source,
        .track = track,
        .name = names_text(source->store->names, track->name),
        .counted_ns = span->counted_ns,
        .samples = (gint64)each.known_ns,
        /* Readings of one instant have no weights, and are still data. */
        .mean = average_mean(held.known_ns > 0 ? &held : &each),
        .min = fmin(held.min, each.min),
        .max = fmax(held.max, each.max),
        .coverage = whole_ns ? MIN(held.known_ns / (double)whole_ns, 1) : 1,
        .zero_share = held.known_ns > 0 ? zero_ns / held.known_ns : 0,
        .correction = correction_of(track, span, &held),
    };
    return sampled;
}

gboolean sampled_is_more_exact(const Sampled *sampled, const Sampled *other) {
    /* Events come only on a change, so a steady value is unknown until the first. */
    if ((sampled->coverage >= USABLE_COVERAGE) != (other->coverage >= USABLE_COVERAGE))
        return sampled->coverage >= USABLE_COVERAGE;
    if (sampled->track->polled != other->track->polled)
        return other->track->polled;
    return sampled->samples > other->samples;
}

static int by_name(gconstpointer a, gconstpointer b) {
    return order_naturally((*(Sampled *const *)a)->name, (*(Sampled *const *)b)->name);
}

static GPtrArray *measure_all(Analysis *analysis, TrackKind kind) {
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++) {
        for (guint j = 0; j < source->tracks->len; j++) {
            const Track *track = source->tracks->pdata[j];
            if (track->kind == kind && track->samples.count)
                g_ptr_array_add(found, measure(analysis, source, track));
        }
    }
    g_ptr_array_sort(found, by_name);
    GPtrArray *best = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < found->len; i++) {
        Sampled *next = found->pdata[i];
        const Sampled *last = best->len ? best->pdata[best->len - 1] : NULL;
        gboolean rival = last && last->name == next->name;
        if (isnan(next->mean) || (rival && !sampled_is_more_exact(next, last))) {
            g_free(next);
            continue;
        }
        if (rival)
            g_ptr_array_remove_index(best, best->len - 1);
        g_ptr_array_add(best, next);
    }
    return best;
}

GPtrArray *sampled_find_all(Analysis *analysis, TrackKind kind) {
    CacheKey key = {.detail = kind};
    GPtrArray *all = cached_tracks_find(analysis->phase->cache, key);
    if (!all)
        all = cached_tracks_keep(analysis->phase->cache, key, measure_all(analysis, kind));
    GPtrArray *list = g_ptr_array_sized_new(all->len);
    g_ptr_array_extend(list, all, NULL, NULL);
    return list;
}

static int highest_peak_first(gconstpointer a, gconstpointer b) {
    return ORDER((*(Sampled *const *)b)->max, (*(Sampled *const *)a)->max);
}

GPtrArray *sampled_rank_by_peak(Analysis *analysis, TrackKind kind) {
    GPtrArray *ranked = sampled_find_all(analysis, kind);
    g_ptr_array_sort(ranked, highest_peak_first);
    return ranked;
}

char *sampled_caveat(const Sampled *sampled) {
    enum { ENOUGH_READINGS = 10 };
    const double much = 0.1;
    if (sampled->track->kind == TRACK_GPU_FREQ && sampled->zero_share >= much)
        return g_strdup_printf("includes %.1f%% of the time at 0 MHz, powered off",
                               100 * sampled->zero_share);
    return last_holds(sampled->track) ? NULL
                                      : caveat_if_few(sampled->samples, ENOUGH_READINGS, "reading");
}

void sampled_add_metrics(Analysis *analysis, const Sampled *sampled, const MetricInfo *infos,
                         const char *scope, double scale) {
    const double values[] = {sampled->mean, sampled->min, sampled->max};
    g_autofree char *caveat = sampled_caveat(sampled);
    for (guint i = 0; i < G_N_ELEMENTS(values); i++) {
        Correction correction = i == 0 ? sampled->correction : RULE_NEVER_CORRECTED;
        analysis_add_metric(analysis, sampled->source, infos[i].name, scope, values[i] * scale,
                            sampled->coverage, sampled_basis(sampled), &infos[i], .caveat = caveat,
                            .correction = sampled->track->rescaled ? RULE_CORRECTED : correction);
    }
}

void sampled_write(const GPtrArray *all, const char *name_column, const char *unit, Table *table) {
    const Column columns[] = {{name_column, COLUMN_TEXT},
                              {"avg", COLUMN_REAL, unit},
                              {"min", COLUMN_REAL, unit},
                              {"max", COLUMN_REAL, unit},
                              {"samples", COLUMN_INT},
                              {"coverage", COLUMN_REAL, "%"},
                              {0}};
    table_add_columns(table, columns);
    if (!unit)
        table_add_column(table, "unit", COLUMN_TEXT, NULL);
    for (guint i = 0; i < all->len; i++) {
        const Sampled *sampled = all->pdata[i];
        table_put_text(table, sampled->name);
        table_put_real(table, sampled->mean);
        table_put_real(table, sampled->min);
        table_put_real(table, sampled->max);
        table_put_int(table, sampled->samples);
        table_put_real(table, 100 * sampled->coverage);
        if (!unit)
            table_put_text(table, names_text(sampled->source->store->names, sampled->track->unit));
    }
}

void sampled_plot_track(Chart *chart, const char *name, const Track *track, const Span *span,
                        double scale) {
    StepPlot plot = step_plot_start(chart, name, span);
    g_auto(Steps) steps = steps_of_track(span, track);
    while (steps_next(&steps))
        step_plot_add(&plot, steps.time, steps.value * scale);
    /* The last sample can hold for no time, and still be the peak. */
    g_auto(SpoolCursor) cursor = spool_cursor(&track->samples);
    const TrackValue *sample = NULL;
    while ((sample = spool_next(&cursor)))
        if (sample->ts_ns == span->whole.end_ns)
            step_plot_add(&plot, (Interval){sample->ts_ns, sample->ts_ns}, sample->value * scale);
    step_plot_finish(&plot);
}

Chart *sampled_chart(Analysis *analysis, const GPtrArray *all, const char *name, const char *title,
                     const char *label, const char *unit, double scale) {
    Chart *chart = NULL;
    for (guint i = 0; i < all->len; i++) {
        const Sampled *sampled = all->pdata[i];
        g_autoptr(Span) span = sampled_span(analysis, sampled);
        chart = chart ? chart : time_chart_new(name, title, span, label, unit);
        sampled_plot_track(chart, sampled->name, sampled->track, span, scale);
        /* Over all of the recording, so that the time without samples shows. */
        time_chart_include(chart, span);
        time_chart_include(chart, analysis_span(analysis, sampled->source));
    }
    return chart;
}

GPtrArray *sampled_choose(const GPtrArray *all, char **patterns) {
    GPtrArray *chosen = g_ptr_array_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (; *patterns; patterns++)
        for (guint i = 0; i < all->len; i++)
            if (g_pattern_match_simple(*patterns, ((const Sampled *)all->pdata[i])->name) &&
                g_hash_table_add(taken, all->pdata[i]))
                g_ptr_array_add(chosen, all->pdata[i]);
    return chosen;
}
