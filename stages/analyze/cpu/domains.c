#include "stages/analyze/cpu/domains.h"

#include "stages/analyze/cpu/frequency_source.h"

DEFINE_CACHE(GArray, cached_domains, g_array_unref)

static GArray *find_domains(const Source *source) {
    /* Enough to tell clocks apart, and quick on a long trace. */
    const gint64 sample_ns = 120 * NS_PER_S;
    Interval time = source_span(source);
    time.end_ns = MIN(time.end_ns, time.start_ns + sample_ns);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Interval));
    g_array_append_vals(parts, &time, interval_length(time) > 0);
    FrequencySource frequency = {
        .source = source,
        .span = &(Span){.whole = time, .kept = parts, .parts = parts},
        .cpu_count = MAX(source->cpu_count, source_track_cpus(source, TRACK_CPU_FREQ_MAX)),
        .polls_only = !source_track_cpus(source, TRACK_CPU_FREQ)};
    GArray *domains = g_array_new(FALSE, FALSE, sizeof(ClockDomain));
    for (int first = 0, cpu = 1; cpu <= frequency.cpu_count; cpu++) {
        if (cpu < frequency.cpu_count && frequency_source_same_domain(&frequency, cpu - 1, cpu))
            continue;
        g_array_append_vals(domains, &(ClockDomain){first, cpu - 1}, 1);
        first = cpu;
    }
    return domains;
}

const GArray *analysis_clock_domains(Analysis *analysis, const Source *source) {
    CacheKey key = {source};
    const GArray *domains = cached_domains_find(analysis->cache, key);
    return domains ? domains : cached_domains_keep(analysis->cache, key, find_domains(source));
}

char *clock_domain_name(ClockDomain domain) {
    return domain.first_cpu == domain.last_cpu
               ? g_strdup_printf("cpu%d", domain.first_cpu)
               : g_strdup_printf("cpu%d-%d", domain.first_cpu, domain.last_cpu);
}
