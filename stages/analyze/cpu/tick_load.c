#include "stages/analyze/cpu/tick_load.h"

#include "stages/analyze/time/windows.h"

DEFINE_CACHE(CpuGrid, cached_grid, cpu_grid_free)
DEFINE_CACHE(Span, cached_span, span_free)

typedef struct {
    double total; /* NaN: the CPU is missing from this sample */
    double idle;
} Ticks;

static SpoolCursor cursor_of(const Source *source, TrackKind kind, int cpu) {
    const Track *track = source_find_cpu_track(source, kind, cpu);
    return spool_cursor(track ? &track->samples : NULL);
}

/* The times at which any CPU was sampled, within the span. */
static GArray *sample_times(const Source *source, const Span *span, int cpu_count) {
    g_autoptr(GArray) instants = g_array_new(FALSE, FALSE, sizeof(Interval));
    for (int cpu = 0; cpu < cpu_count; cpu++) {
        g_auto(SpoolCursor) cursor = cursor_of(source, TRACK_CPU_TICKS_TOTAL, cpu);
        const TrackValue *sample = NULL;
        while ((sample = spool_next(&cursor))) {
            Interval instant = {sample->ts_ns, sample->ts_ns};
            if (interval_exists(interval_overlap(instant, span->whole)))
                g_array_append_val(instants, instant);
        }
        intervals_normalise(instants);
    }
    GArray *times_ns = g_array_sized_new(FALSE, FALSE, sizeof(gint64), instants->len);
    for (guint i = 0; i < instants->len; i++)
        g_array_append_val(times_ns, g_array_index(instants, Interval, i).start_ns);
    return times_ns;
}

static double value_at(SpoolCursor *cursor, gint64 ts_ns) {
    double value = NAN;
    const TrackValue *sample = NULL;
    for (; (sample = spool_peek(cursor)) && sample->ts_ns <= ts_ns; spool_next(cursor))
        value = sample->ts_ns == ts_ns ? sample->value : NAN;
    return value;
}

static void set_load(CpuGrid *grid, int cpu, guint first, guint last, double load) {
    for (guint window = first; window <= last; window++) {
        gint64 counted_ns = span_counted_ns(grid->span, cpu_grid_window(grid, window));
        if (!counted_ns)
            continue;
        size_t cell = (size_t)cpu * grid->windows + window;
        grid->cells[cell] = load;
        grid->repeats[cell] = window < last;
        average_add(&grid->averages[cpu], load, counted_ns);
    }
}

static void fill_cpu(CpuGrid *grid, int cpu) {
    g_auto(SpoolCursor) totals = cursor_of(grid->source, TRACK_CPU_TICKS_TOTAL, cpu);
    g_auto(SpoolCursor) idles = cursor_of(grid->source, TRACK_CPU_TICKS_IDLE, cpu);
    Ticks before = {NAN, NAN};
    guint first = 0; /* the earliest window in which no tick has passed yet */
    for (guint edge = 0; edge <= grid->windows; edge++) {
        gint64 ts_ns = g_array_index(grid->edges_ns, gint64, edge);
        Ticks now = {value_at(&totals, ts_ns), value_at(&idles, ts_ns)};
        double total = now.total - before.total;
        double idle = now.idle - before.idle;
        if (total == 0 && idle == 0)
            continue;
        if (total > 0 && idle >= 0)
            set_load(grid, cpu, first, edge - 1, 100 * (1 - MIN(idle / total, 1)));
        before = now;
        first = edge;
    }
}

static gboolean build(Analysis *analysis, const Source *source, CpuGrid **grid, GError **error) {
    int cpu_count = source_track_cpus(source, TRACK_CPU_TICKS_TOTAL);
    Cache *cache = analysis->phase->cache;
    Interval sampled = source_track_extent(source, TRACK_CPU_TICKS_TOTAL);
    const Span *span = cached_span_find(cache, (CacheKey){source});
    if (!span)
        span = cached_span_keep(cache, (CacheKey){source},
                                analysis_span_over(analysis, source, sampled));
    g_autoptr(GArray) edges_ns = sample_times(source, span, cpu_count);
    if (edges_ns->len < 2 || !span->counted_ns)
        return TRUE;
    if ((gint64)edges_ns->len * cpu_count > MAX_WINDOW_CELLS)
        return FAIL(error, ERROR_UNSUPPORTED, "%s has over %d samples of CPUs", source->path,
                    MAX_WINDOW_CELLS);
    *grid = cpu_grid_new(source, span, cpu_count, g_steal_pointer(&edges_ns));
    (*grid)->repeats = g_malloc0_n(cpu_count, (*grid)->windows);
    for (int cpu = 0; cpu < cpu_count; cpu++)
        fill_cpu(*grid, cpu);
    return TRUE;
}

gboolean tick_load_get(Analysis *analysis, const CpuGrid **grid, GError **error) {
    CpuGrid *found = cached_grid_find(analysis->phase->cache, CACHE_ONLY);
    const Source *source = NULL;
    for (guint i = 0; !found && (source = analysis_source(analysis, i)); i++) {
        if (!build(analysis, source, &found, error))
            return FALSE;
        cached_grid_keep(analysis->phase->cache, CACHE_ONLY, found);
    }
    *grid = found;
    return TRUE;
}
