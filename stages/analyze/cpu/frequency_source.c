#include "stages/analyze/cpu/frequency_source.h"

DEFINE_CACHE(Span, cached_span, span_free)

const gboolean frequency_polls_only = TRUE;

static const Span *span_of_polls(Analysis *analysis, const Source *source) {
    Cache *cache = analysis->phase->cache;
    const Span *span = cached_span_find(cache, CACHE_ONLY);
    Interval polled = source_track_extent(source, TRACK_CPU_FREQ_POLL);
    return span ? span
                : cached_span_keep(cache, CACHE_ONLY, analysis_span_over(analysis, source, polled));
}

gboolean frequency_source_find(Analysis *analysis, gboolean polls_only, FrequencySource *found) {
    const Source *source = polls_only ? NULL : analysis_source_with(analysis, TRACK_CPU_FREQ);
    *found = (FrequencySource){.polls_only = !source};
    found->source = source = source ? source : analysis_source_with(analysis, TRACK_CPU_FREQ_POLL);
    if (!source)
        return FALSE;
    gboolean own_span = interval_exists(source->scheduling) && !polls_only;
    found->span = own_span ? analysis_span(analysis, source) : span_of_polls(analysis, source);
    found->cpu_count = MAX(source->cpu_count, source_track_cpus(source, TRACK_CPU_FREQ_POLL));
    return found->span->counted_ns > 0;
}

gboolean frequency_source_for(Analysis *analysis, const Module *module, FrequencySource *found) {
    gboolean polls_only = module->variant == &frequency_polls_only;
    if (polls_only && analysis->module == module && !analysis_was_asked(analysis) &&
        !analysis_source_with(analysis, TRACK_CPU_FREQ))
        return FALSE;
    return frequency_source_find(analysis, polls_only, found);
}

char *frequency_source_basis(const FrequencySource *frequency, const char *group_basis) {
    return g_strconcat(group_basis, frequency->polls_only ? ";from=polls" : "", NULL);
}

const GArray *frequency_source_table(const FrequencySource *frequency, int cpu) {
    const GPtrArray *sources = frequency->source->store->sources;
    for (guint i = 0; i < sources->len; i++) {
        for (TrackKind kind = TRACK_CPU_FREQ; kind <= TRACK_CPU_FREQ_POLL; kind++) {
            const Track *track = source_find_cpu_track(sources->pdata[i], kind, cpu);
            if (track && track->steps_khz && track->steps_khz->len)
                return track->steps_khz;
        }
    }
    return NULL;
}

static gboolean tables_differ(const GArray *a, const GArray *b) {
    return a && b && (a->len != b->len || memcmp(a->data, b->data, a->len * sizeof(gint64)) != 0);
}

gboolean frequency_source_same_domain(const FrequencySource *frequency, int cpu, int other_cpu) {
    if (tables_differ(frequency_source_table(frequency, cpu),
                      frequency_source_table(frequency, other_cpu)))
        return FALSE;
    g_auto(Steps) first = frequency_source_steps(frequency, cpu);
    g_auto(Steps) second = frequency_source_steps(frequency, other_cpu);
    gint64 agreed_ns = 0;
    gint64 differed_ns = 0;
    gint64 differences = 0;
    gint64 lasting_differences = 0;
    for (Interval both = INTERVAL_NONE; steps_next_together(&first, &second, &both);) {
        if (first.value == second.value) {
            agreed_ns += interval_length(both);
        } else if (!isnan(first.value) && !isnan(second.value)) {
            differed_ns += interval_length(both);
            differences++;
            lasting_differences += interval_length(both) > NS_PER_MS / 2;
        }
    }
    /* The kernel logs a domain's CPUs microseconds apart, unless it is preempted in between.
     * A sampler reads them one after another, so it now and then catches a change half done. */
    return (double)agreed_ns > 4 * (double)differed_ns &&
           (frequency->polls_only || lasting_differences * 4 <= differences);
}
