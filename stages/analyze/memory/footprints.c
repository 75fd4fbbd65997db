#include "stages/analyze/memory/footprints.h"

#include <math.h>

#include "base/order.h"
#include "stages/analyze/memory/growth.h"

DEFINE_CACHE(GArray, cached_footprints, g_array_unref)

/* One process, on a walk through all the states. */
typedef struct {
    const MemoryOwner *owner;
    Footprint *footprint;
    MemoryState held;
    gboolean holds;
    GrowthPoint *probes; /* the times at which its growth is read; NULL for a short life */
    guint probe_count;
    guint probed;
} Follower;

const Source *analysis_memory_source(const Analysis *analysis) {
    const Source *best = NULL;
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++)
        if (source->memory && (!best || interval_length(source->memory->extent) >
                                            interval_length(best->memory->extent)))
            best = source;
    return best;
}

Interval memory_known_time(const Source *source, const MemoryOwner *owner, MemoryKind kind) {
    const GArray *polls = source->memory->polls_ns;
    gint64 end_ns = MAX(source_span(source).end_ns, source->memory->extent.end_ns);
    if (!owner->logged && kind < MEMORY_GPU && polls->len)
        end_ns = g_array_index(polls, gint64, polls->len - 1);
    return (Interval){owner->first_ns[kind], MIN(end_ns, owner->alive.end_ns)};
}

static gint64 poll_at_or_before(const GArray *polls, gint64 ts_ns) {
    guint low = 0;
    guint high = polls->len;
    while (high - low > 1) {
        guint middle = (low + high) / 2;
        *(g_array_index(polls, gint64, middle) <= ts_ns ? &low : &high) = middle;
    }
    return g_array_index(polls, gint64, low);
}

/* Evenly through the time that counts, and on a poll where nothing is known between polls. */
static void place_probes(Analysis *analysis, const Source *source, Follower *follower) {
    Interval known = memory_known_time(source, follower->owner, MEMORY_ANON);
    if (interval_length(known) < GROWTH_LEAST_SECONDS * NS_PER_S)
        return;
    g_autoptr(Span) span = analysis_span_over(analysis, source, known);
    if (span->counted_ns < GROWTH_LEAST_SECONDS * NS_PER_S)
        return;
    const GArray *polls = source->memory->polls_ns;
    const Interval *part = (const Interval *)span->parts->data;
    GrowthPoint *probes = follower->probes = g_new0(GrowthPoint, GROWTH_MOST_POINTS);
    follower->footprint->growth_ns = span->counted_ns;
    gint64 passed_ns = 0;
    for (int left = GROWTH_MOST_POINTS; left-- > 0;) {
        gint64 into_ns =
            left == GROWTH_MOST_POINTS - 1
                ? 0
                : span->counted_ns - span->counted_ns / (GROWTH_MOST_POINTS - 1) * left;
        for (; into_ns - passed_ns > interval_length(*part); part++)
            passed_ns += interval_length(*part);
        gint64 ts_ns = part->start_ns + (into_ns - passed_ns);
        if (!follower->owner->logged && polls->len)
            ts_ns = poll_at_or_before(polls, ts_ns);
        if (ts_ns >= known.start_ns && span_keeps(span, ts_ns) &&
            (!follower->probe_count || ts_ns > probes[follower->probe_count - 1].ts_ns))
            probes[follower->probe_count++].ts_ns = ts_ns;
    }
}

/* Swap is logged only when it changes, so before that it was about what the first event says. */
static double anon_and_swap(const Follower *follower) {
    const gint32 *values = follower->held.values;
    gint32 swap = values[MEMORY_SWAP] == MEMORY_UNKNOWN ? follower->owner->first_values[MEMORY_SWAP]
                                                        : values[MEMORY_SWAP];
    return (double)values[MEMORY_ANON] + MAX(swap, 0);
}

/* The held state gives way at `until_ns`, and is known up to `known_ns` at most. */
static void close_state(const Span *span, Follower *follower, gint64 until_ns, gint64 known_ns) {
    if (!follower->holds)
        return;
    while (follower->probed < follower->probe_count &&
           follower->probes[follower->probed].ts_ns < until_ns)
        follower->probes[follower->probed++].kib = anon_and_swap(follower);
    Interval time = {follower->held.ts_ns, MIN(until_ns, known_ns)};
    if (!span_keeps(span, time.start_ns) && !span_kept_ns(span, time))
        return;
    const gint32 *values = follower->held.values;
    for (int kind = 0; kind < MEMORY_KINDS; kind++) {
        double value =
            (double)values[kind] + (kind == MEMORY_PSS ? MAX(values[MEMORY_SWAP_PSS], 0) : 0);
        if (values[kind] != MEMORY_UNKNOWN && !(value <= follower->footprint->peaks[kind]))
            follower->footprint->peaks[kind] = value;
    }
}

static void start_footprint(Analysis *analysis, const Source *source, const MemoryOwner *owner,
                            Footprint *footprint) {
    const Span *span = analysis_span(analysis, source);
    double alive_ns = (double)span_counted_ns(span, owner->alive);
    footprint->is_system = owner->process == PROCESS_NONE;
    footprint->name =
        footprint->is_system ? "all" : analysis_process_name(analysis, owner->process);
    footprint->logged = owner->logged;
    for (MemoryKind kind = 0; kind < MEMORY_KINDS; kind++) {
        Interval known = memory_known_time(source, owner, kind);
        /* Before a process that began in the trace logs a size, it has none to speak of. */
        if (owner->alive.start_ns > -TIME_LIMIT_NS && (owner->logged || kind == MEMORY_GPU))
            known.start_ns = owner->alive.start_ns;
        footprint->peaks[kind] = NAN;
        footprint->coverages[kind] = alive_ns ? (double)span_counted_ns(span, known) / alive_ns : 1;
    }
}

static GArray *measure_all(Analysis *analysis, const Source *source) {
    const Memory *memory = source->memory;
    const Span *span = analysis_span(analysis, source);
    guint count = memory->owners->len;
    GArray *all = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Footprint)), count);
    g_autofree Follower *followers = g_new0(Follower, count + 1);
    for (guint i = 0; i < count; i++) {
        Follower *follower = &followers[i];
        follower->owner = &g_array_index(memory->owners, MemoryOwner, i);
        follower->footprint = &g_array_index(all, Footprint, i);
        follower->footprint->owner = i;
        start_footprint(analysis, source, follower->owner, follower->footprint);
        place_probes(analysis, source, follower);
    }
    Interval kept = INTERVAL_NONE;
    for (guint i = 0; i < span->kept->len; i++)
        kept = interval_hull(kept, g_array_index(span->kept, Interval, i));
    g_auto(SpoolCursor) states = spool_cursor(&memory->states);
    for (const MemoryState *state; (state = spool_next(&states));) {
        Follower *follower = &followers[state->owner];
        if (state->ts_ns >= kept.start_ns && follower->held.ts_ns <= kept.end_ns)
            close_state(span, follower, state->ts_ns, TIME_LIMIT_NS);
        follower->held = *state;
        follower->holds = TRUE;
    }
    for (guint i = 0; i < count; i++) {
        Follower *follower = &followers[i];
        gboolean has_size = follower->owner->first_ns[MEMORY_ANON] < TIME_LIMIT_NS;
        Interval known =
            memory_known_time(source, follower->owner, has_size ? MEMORY_ANON : MEMORY_GPU);
        close_state(span, follower, G_MAXINT64, known.end_ns);
        follower->footprint->growth = growth_of_points(follower->probes, follower->probed);
        g_free(follower->probes);
    }
    return all;
}

typedef double Ranking(const Footprint *footprint, MemoryKind kind);

typedef struct {
    Ranking *value;
    MemoryKind kind;
} RankBy;

static int highest_first(gconstpointer a, gconstpointer b, gpointer data) {
    const RankBy *by = data;
    return ORDER(by->value(*(Footprint *const *)b, by->kind),
                 by->value(*(Footprint *const *)a, by->kind));
}

static GPtrArray *rank(Analysis *analysis, const Source *source, RankBy by) {
    CacheKey key = {source};
    GArray *all = cached_footprints_find(analysis->phase->cache, key);
    if (!all)
        all = cached_footprints_keep(analysis->phase->cache, key, measure_all(analysis, source));
    GPtrArray *ranked = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (!isnan(by.value(&g_array_index(all, Footprint, i), by.kind)))
            g_ptr_array_add(ranked, &g_array_index(all, Footprint, i));
    g_ptr_array_sort_with_data(ranked, highest_first, &by);
    return ranked;
}

static GPtrArray *keep_first_of_each_name(GPtrArray *ranked) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    guint kept = 0;
    for (guint i = 0; i < ranked->len; i++)
        if (g_hash_table_add(seen, (gpointer)((Footprint *)ranked->pdata[i])->name))
            ranked->pdata[kept++] = ranked->pdata[i];
    g_ptr_array_set_size(ranked, (int)kept);
    return ranked;
}

static double peak_of(const Footprint *footprint, MemoryKind kind) {
    return footprint->peaks[kind];
}

static double growth_time_of(const Footprint *footprint, G_GNUC_UNUSED MemoryKind kind) {
    return isnan(footprint->growth) ? NAN : (double)footprint->growth_ns;
}

static double growth_of(const Footprint *footprint, G_GNUC_UNUSED MemoryKind kind) {
    return footprint->growth;
}

static double size_of(const Footprint *footprint, G_GNUC_UNUSED MemoryKind kind) {
    double size = NAN;
    for (int i = 0; i <= MEMORY_GPU && !footprint->is_system; i++)
        size = fmax(size, footprint->peaks[i]);
    return size;
}

GPtrArray *footprints_by_peak(Analysis *analysis, const Source *source, MemoryKind kind) {
    return keep_first_of_each_name(rank(analysis, source, (RankBy){peak_of, kind}));
}

GPtrArray *footprints_by_growth(Analysis *analysis, const Source *source) {
    GPtrArray *ranked = keep_first_of_each_name(rank(analysis, source, (RankBy){growth_time_of}));
    g_ptr_array_sort_with_data(ranked, highest_first, &(RankBy){growth_of});
    return ranked;
}

GPtrArray *footprints_by_size(Analysis *analysis, const Source *source) {
    return rank(analysis, source, (RankBy){size_of});
}
