#include "stages/analyze/cpu/freq_limits.h"

#include "stages/analyze/cpu/frequency_source.h"
#include "stages/store/model/events.h"

static void freq_limits_free(FreqLimits *all) {
    g_array_unref(all->limits);
    g_free(all);
}

DEFINE_CACHE(FreqLimits, cached_limits, freq_limits_free)

static double highest_before(const Track *track, gint64 end_ns) {
    double highest = NAN;
    g_auto(SpoolCursor) cursor = spool_cursor(track ? &track->samples : NULL);
    for (const TrackValue *next; (next = spool_next(&cursor)) && next->ts_ns < end_ns;)
        highest = fmax(highest, next->value);
    return highest;
}

static FreqLimit limit_of(const Source *source, ClockDomain cpus) {
    FreqLimit limit = {cpus};
    /* The kernel logs a limit for only one of a domain's CPUs. */
    for (int cpu = cpus.first_cpu; cpu <= cpus.last_cpu && !limit.track; cpu++)
        limit.track = source_find_cpu_track(source, TRACK_CPU_FREQ_MAX, cpu);
    const Track *clock = source_find_cpu_track(source, TRACK_CPU_FREQ, cpus.first_cpu);
    const GArray *table = frequency_source_table(&(FrequencySource){source}, cpus.first_cpu);
    limit.top_is_seen = !table;
    limit.top_khz = table ? (double)g_array_index(table, gint64, table->len - 1)
                          : fmax(highest_before(limit.track, TIME_LIMIT_NS),
                                 highest_before(clock, TIME_LIMIT_NS));
    gint64 first_ns = limit.track ? limit.track->samples.extent.start_ns : TIME_LIMIT_NS;
    limit.starts_free = (table || limit.track) && highest_before(clock, first_ns) >= limit.top_khz;
    return limit;
}

static gboolean recorded_limits(const Source *source) {
    for (guint i = 0; i < source->events->len; i++) {
        const EventTally *tally = source->events->pdata[i];
        if ((tally->count || tally->enabled) &&
            g_str_equal(names_text(source->store->names, tally->name), "cpu_frequency_limits"))
            return TRUE;
    }
    return FALSE;
}

const FreqLimits *freq_limits_get(Analysis *analysis) {
    const FreqLimits *kept = cached_limits_find(analysis->cache, CACHE_ONLY);
    if (kept)
        return kept;
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)) && !recorded_limits(source);)
        i++;
    if (!source)
        return NULL;
    FreqLimits *all = g_new(FreqLimits, 1);
    *all = (FreqLimits){source, g_array_new(FALSE, FALSE, sizeof(FreqLimit))};
    const GArray *domains = analysis_clock_domains(analysis, source);
    for (guint i = 0; i < domains->len; i++) {
        FreqLimit limit = limit_of(source, g_array_index(domains, ClockDomain, i));
        g_array_append_val(all->limits, limit);
    }
    return cached_limits_keep(analysis->cache, CACHE_ONLY, all);
}

Steps freq_limit_steps(const Span *span, const FreqLimit *limit) {
    static const Track no_events = {0};
    return steps_of_track(span, limit->track ? limit->track : &no_events);
}
