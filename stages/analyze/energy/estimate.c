#include "stages/analyze/energy/estimate.h"

#include "base/order.h"

static void estimate_free(Estimate *estimate) {
    g_free(estimate->process_mj);
    g_ptr_array_unref(estimate->ranked);
    g_array_unref(estimate->fits);
    g_free(estimate);
}

DEFINE_CACHE(Estimate, cached_estimate, estimate_free)

/* The number of the cluster that a rail feeds, as Google's Tensor names them, or -1. */
static int cluster_of(const EnergyUse *rail) {
    const char *tag = strstr(rail->name, "CPUCL");
    return tag && g_ascii_isdigit(tag[5]) && !g_ascii_isdigit(tag[6]) ? tag[5] - '0' : -1;
}

/* Some time between two readings of a rail. */
typedef struct {
    Interval time;
    double energy_mj;
    double cycles;
} Stretch;

/* Stretch, for each known step that the phase touches. They are whole even so: were they cut, the
 * shares of adjoining phases would not add up. */
static GArray *stretches_of(const Usage *usage, const Track *rail) {
    GArray *stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    RailStep step;
    g_auto(RailWalk) walk = rail_walk(rail, usage->span->whole);
    while (rail_walk_next(&walk, &step)) {
        Stretch stretch = {interval_overlap(step.time, source_span(usage->source))};
        if (isnan(step.energy_mj) || !interval_length(stretch.time) ||
            !span_counted_ns(usage->span, stretch.time))
            continue;
        stretch.energy_mj = step.energy_mj * (double)interval_length(stretch.time) /
                            (double)interval_length(step.time);
        g_array_append_val(stretches, stretch);
    }
    return stretches;
}

typedef struct {
    Steps running;
    Steps frequency;
    Interval both;
} CpuWalk;

typedef struct {
    Analysis *analysis;
    Estimate *estimate;
    double *cycles;   /* by Consumer.rank: those in the phase, in the stretch at hand */
    GArray *ran;      /* guint: the ranks that have some */
    double known_ns;  /* over all CPUs: in the phase, with thread, frequency and energy known */
    double wanted_ns; /* what that would be with nothing unknown */
} Sharing;

static void count_cycles(Sharing *sharing, CpuWalk *cpu, Stretch *stretch) {
    const double cycles_per_khz_ns = 1e-6;
    const Usage *usage = sharing->estimate->usage;
    gboolean all_counts =
        span_counted_ns(usage->span, stretch->time) == interval_length(stretch->time);
    while (cpu->both.end_ns < stretch->time.end_ns &&
           steps_next_together(&cpu->running, &cpu->frequency, &cpu->both)) {
        double per_ns = cpu->frequency.value * cycles_per_khz_ns;
        if (isnan(cpu->running.value) || isnan(per_ns))
            continue;
        gint64 counted_ns =
            all_counts ? interval_length(cpu->both) : span_counted_ns(usage->span, cpu->both);
        sharing->known_ns += (double)counted_ns;
        if (cpu->running.value == THREAD_IDLE || per_ns <= 0)
            continue;
        gint64 awake_ns = all_counts
                              ? counted_ns
                              : analysis_awake_ns(sharing->analysis, usage->source, cpu->both);
        stretch->cycles += per_ns * (double)awake_ns;
        const Consumer *process = usage->process_of[(ThreadId)cpu->running.value];
        if (!counted_ns || !process)
            continue;
        if (sharing->cycles[process->rank] == 0)
            g_array_append_val(sharing->ran, process->rank);
        sharing->cycles[process->rank] += per_ns * (double)counted_ns;
    }
}

static void share_out(Sharing *sharing, const Stretch *stretch) {
    for (guint i = 0; i < sharing->ran->len; i++) {
        guint rank = g_array_index(sharing->ran, guint, i);
        sharing->estimate->process_mj[rank] +=
            stretch->energy_mj * sharing->cycles[rank] / stretch->cycles;
        sharing->cycles[rank] = 0;
    }
    g_array_set_size(sharing->ran, 0);
}

static void share_rail(Sharing *sharing, GArray *stretches, ClockDomain domain) {
    const Usage *usage = sharing->estimate->usage;
    g_autoptr(GArray) parts = g_array_sized_new(FALSE, FALSE, sizeof(Interval), stretches->len);
    Span span = {.whole = INTERVAL_NONE, .kept = parts, .parts = parts};
    for (guint i = 0; i < stretches->len; i++) {
        g_array_append_val(parts, g_array_index(stretches, Stretch, i).time);
        span.whole = interval_hull(span.whole, g_array_index(parts, Interval, i));
    }
    int count = domain.last_cpu - domain.first_cpu + 1;
    g_autofree CpuWalk *cpus = g_new(CpuWalk, count);
    for (int i = 0; i < count; i++)
        cpus[i] = (CpuWalk){
            steps_of_switches(&span, usage->source, domain.first_cpu + i, READ_THREAD),
            steps_of_frequency(&span, usage->source, domain.first_cpu + i, FALSE), INTERVAL_NONE};
    for (guint at = 0; at < stretches->len; at++) {
        for (int i = 0; i < count; i++)
            count_cycles(sharing, &cpus[i], &g_array_index(stretches, Stretch, at));
        share_out(sharing, &g_array_index(stretches, Stretch, at));
    }
    for (int i = 0; i < count; i++) {
        steps_clear(&cpus[i].running);
        steps_clear(&cpus[i].frequency);
    }
    sharing->wanted_ns += count * (double)usage->span->counted_ns;
}

static void fit_rail(RailFit *fit, const GArray *stretches) {
    const Stretch *all = (const Stretch *)stretches->data;
    guint half = stretches->len / 2;
    double seen_mj = 0;
    double seen_cycles = 0;
    double seen_ns = 0;
    for (guint i = 0; i < half; i++) {
        seen_mj += all[i].energy_mj;
        seen_cycles += all[i].cycles;
        seen_ns += (double)interval_length(all[i].time);
    }
    double per_cycle = seen_cycles > 0 ? seen_mj / seen_cycles : NAN;
    double per_ns = seen_ns > 0 ? seen_mj / seen_ns : NAN;
    double used_mj = 0;
    for (guint i = half; i < stretches->len; i++) {
        double error_mj = per_cycle * all[i].cycles - all[i].energy_mj;
        used_mj += all[i].energy_mj;
        fit->total_error += error_mj;
        fit->step_error += fabs(error_mj);
        fit->flat_error += fabs(per_ns * (double)interval_length(all[i].time) - all[i].energy_mj);
    }
    double percent = used_mj > 0 ? 100 / used_mj : NAN;
    fit->mj_per_gcycle = per_cycle * 1e9;
    fit->total_error *= percent;
    fit->step_error *= percent;
    fit->flat_error *= percent;
}

/* Energy would go to the wrong CPUs, or be left out, unless each cluster has its rails. */
static gboolean rails_match(const Rails *rails, guint clusters) {
    guint fed = 0;
    for (guint i = 0; i < rails->rails->len; i++) {
        int cluster = cluster_of(&g_array_index(rails->rails, EnergyUse, i));
        fed |= cluster < 0 ? 0 : 1U << cluster;
    }
    return clusters && clusters <= 10 && fed == (1U << clusters) - 1;
}

static int most_energy_first(gconstpointer a, gconstpointer b, gpointer process_mj) {
    const double *mj = process_mj;
    return ORDER(mj[(*(Consumer *const *)b)->rank], mj[(*(Consumer *const *)a)->rank]);
}

static void rank_processes(Estimate *estimate) {
    for (guint i = 0; i < estimate->usage->processes->len; i++)
        if (estimate->process_mj[i] > 0)
            g_ptr_array_add(estimate->ranked, estimate->usage->processes->pdata[i]);
    g_ptr_array_sort_with_data(estimate->ranked, most_energy_first, estimate->process_mj);
}

static Estimate *estimate_new(Analysis *analysis, const Rails *rails) {
    const Usage *usage = usage_get(analysis, NULL);
    if (!usage || !sources_share_clock(usage->source, rails->source))
        return NULL;
    const GArray *domains = analysis_clock_domains(analysis, usage->source);
    if (!rails_match(rails, domains->len) ||
        g_array_index(domains, ClockDomain, domains->len - 1).last_cpu >= usage->source->cpu_count)
        return NULL;
    Estimate *estimate = g_new(Estimate, 1);
    *estimate = (Estimate){usage, g_new0(double, usage->processes->len + 1), g_ptr_array_new(), 0,
                           g_array_new(FALSE, FALSE, sizeof(RailFit))};
    g_autofree double *cycles = g_new0(double, usage->processes->len + 1);
    g_autoptr(GArray) ran = g_array_new(FALSE, FALSE, sizeof(guint));
    Sharing sharing = {analysis, estimate, cycles, ran};
    for (guint i = 0; i < rails->rails->len; i++) {
        RailFit fit = {&g_array_index(rails->rails, EnergyUse, i)};
        if (cluster_of(fit.rail) < 0)
            continue;
        fit.cpus = g_array_index(domains, ClockDomain, cluster_of(fit.rail));
        g_autoptr(GArray) stretches = stretches_of(usage, fit.rail->track);
        share_rail(&sharing, stretches, fit.cpus);
        fit_rail(&fit, stretches);
        g_array_append_val(estimate->fits, fit);
    }
    rank_processes(estimate);
    estimate->coverage = sharing.wanted_ns > 0 ? sharing.known_ns / sharing.wanted_ns : 0;
    return estimate;
}

const Estimate *estimate_get(Analysis *analysis, const Rails *rails) {
    Cache *cache = analysis->phase->cache;
    const Estimate *estimate = cached_estimate_find(cache, CACHE_ONLY);
    return estimate ? estimate
                    : cached_estimate_keep(cache, CACHE_ONLY, estimate_new(analysis, rails));
}
