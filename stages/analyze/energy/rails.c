#include "stages/analyze/energy/rails.h"

#include <math.h>

#include "base/order.h"

DEFINE_CACHE(Rails, cached_rails, rails_free)

RailWalk rail_walk(const Track *rail, Interval within) {
    RailWalk walk = {spool_cursor(&rail->samples), {-TIME_LIMIT_NS, NAN}, NAN, within.end_ns};
    spool_seek(&walk.readings, within.start_ns);
    const TrackValue *first = spool_peek(&walk.readings);
    /* One reading earlier, as a step after a fall is judged by the value before it. */
    if (first && first->ts_ns > rail->samples.extent.start_ns)
        spool_seek(&walk.readings, first->ts_ns);
    first = spool_next(&walk.readings);
    if (first)
        walk.last = *first;
    return walk;
}

gboolean rail_walk_next(RailWalk *walk, RailStep *step) {
    const double most_mw = 1e6; /* more is a counter that came back after failed readings */
    const TrackValue *next = NULL;
    do
        next = spool_next(&walk->readings);
    while (next && next->ts_ns == walk->last.ts_ns);
    if (!next || walk->last.ts_ns >= walk->end_ns)
        return FALSE;
    *step = (RailStep){{walk->last.ts_ns, next->ts_ns}, (next->value - walk->last.value) / 1000};
    gboolean fell = step->energy_mj < 0;
    if (fell || next->value >= walk->before_fall ||
        step->energy_mj * NS_PER_S > most_mw * (double)interval_length(step->time))
        step->energy_mj = NAN;
    walk->before_fall = fell ? walk->last.value : NAN;
    walk->last = *next;
    return TRUE;
}

void rail_walk_clear(RailWalk *walk) {
    spool_cursor_clear(&walk->readings);
}

const char *rail_subsystem(const Source *source, const Track *rail) {
    const char *subsystem = names_text(source->store->names, rail->subsystem);
    return subsystem && *subsystem ? subsystem : names_text(source->store->names, rail->name);
}

/* The meter runs on while the device is suspended, so that time counts. */
static EnergyUse measure_rail(const Rails *rails, const Track *track, gint64 expected_ns) {
    EnergyUse use = {names_text(rails->source->store->names, track->name), track};
    gint64 known_ns = 0;
    RailStep step;
    g_auto(RailWalk) walk = rail_walk(track, rails->span->whole);
    while (rail_walk_next(&walk, &step)) {
        Interval inside = interval_overlap(step.time, rails->span->whole);
        gint64 kept_ns = interval_exists(inside) ? span_kept_ns(rails->span, inside) : 0;
        if (kept_ns && isnan(step.energy_mj)) {
            use.resets += !isnan(walk.before_fall);
        } else if (kept_ns) {
            use.energy_mj += step.energy_mj * (double)kept_ns / (double)interval_length(step.time);
            known_ns += kept_ns;
        }
    }
    use.energy_mj = known_ns ? use.energy_mj : NAN;
    use.power_mw = known_ns ? use.energy_mj * NS_PER_S / (double)known_ns : NAN;
    use.coverage = known_ns ? (double)known_ns / (double)MAX(expected_ns, known_ns) : 0;
    return use;
}

/* A gap in a rail matters as much as the rail does, so coverage is weighted by power. */
static void add_use(EnergyUse *sum, const EnergyUse *rail) {
    double before_mw = fmax(sum->power_mw, 0);
    sum->energy_mj = fmax(sum->energy_mj, 0) + rail->energy_mj;
    sum->power_mw = before_mw + rail->power_mw;
    sum->coverage =
        sum->power_mw > 0
            ? (sum->coverage * before_mw + rail->coverage * rail->power_mw) / sum->power_mw
            : rail->coverage;
    sum->resets += rail->resets;
}

static EnergyUse *find_subsystem(Rails *rails, const char *name) {
    for (guint i = 0; i < rails->subsystems->len; i++)
        if (g_str_equal(g_array_index(rails->subsystems, EnergyUse, i).name, name))
            return &g_array_index(rails->subsystems, EnergyUse, i);
    g_array_append_vals(rails->subsystems, &(EnergyUse){name, NULL, NAN, NAN}, 1);
    return &g_array_index(rails->subsystems, EnergyUse, rails->subsystems->len - 1);
}

static int highest_power_first(gconstpointer a, gconstpointer b) {
    return ORDER(fmax(((const EnergyUse *)b)->power_mw, -1),
                 fmax(((const EnergyUse *)a)->power_mw, -1));
}

static void add_up(Rails *rails) {
    guint32 names = 0;
    gboolean lacks_rail = FALSE;
    for (guint i = 0; i < rails->rails->len; i++) {
        const EnergyUse *rail = &g_array_index(rails->rails, EnergyUse, i);
        if (!interval_length(rail->track->samples.extent)) {
            rails->unmeasured++;
            continue;
        }
        names += g_str_hash(rail->name);
        lacks_rail |= isnan(rail->power_mw);
        if (isnan(rail->power_mw))
            continue;
        add_use(&rails->all, rail);
        add_use(find_subsystem(rails, rail_subsystem(rails->source, rail->track)), rail);
    }
    if (lacks_rail)
        rails->all.coverage = 0;
    rails->basis = g_strdup_printf("rails=%u/%08x", rails->rails->len - rails->unmeasured, names);
    g_array_sort(rails->rails, highest_power_first);
    g_array_sort(rails->subsystems, highest_power_first);
}

Rails *rails_within(Analysis *analysis, const Source *source, Interval within) {
    Interval read = interval_overlap(source_track_extent(source, TRACK_ENERGY), within);
    Rails *rails = g_new(Rails, 1);
    *rails = (Rails){.source = source,
                     .span = analysis_span_over(analysis, source, read),
                     .rails = g_array_new(FALSE, FALSE, sizeof(EnergyUse)),
                     .subsystems = g_array_new(FALSE, FALSE, sizeof(EnergyUse)),
                     .all = {"all", NULL, NAN, NAN}};
    g_autoptr(Span) expected =
        analysis_span_over(analysis, source, interval_overlap(source_span(source), within));
    for (guint i = 0; i < source->tracks->len; i++) {
        const Track *track = source->tracks->pdata[i];
        if (track->kind != TRACK_ENERGY || !track->samples.count)
            continue;
        EnergyUse use = measure_rail(rails, track, expected->duration_ns);
        g_array_append_val(rails->rails, use);
    }
    add_up(rails);
    return rails;
}

const Rails *rails_get(Analysis *analysis) {
    const Rails *rails = cached_rails_find(analysis->phase->cache, CACHE_ONLY);
    const Source *source = rails ? NULL : analysis_source_with(analysis, TRACK_ENERGY);
    return source ? cached_rails_keep(analysis->phase->cache, CACHE_ONLY,
                                      rails_within(analysis, source, INTERVAL_ALL))
                  : rails;
}

void rails_free(Rails *rails) {
    if (!rails)
        return;
    span_free(rails->span);
    g_array_unref(rails->rails);
    g_array_unref(rails->subsystems);
    g_free(rails->basis);
    g_free(rails);
}
