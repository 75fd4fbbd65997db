#include "stages/analyze/time/markers.h"

#include "stages/analyze/time/marker_slices.h"

DEFINE_CACHE(GArray, cached_marked, g_array_unref)

static GArray *find_marked_time(Analysis *analysis, const Source *source, const Trim *trim) {
    /* With "Load*" until "LoadEnd", the end must not start another stretch. */
    GArray *marked = marker_slices(analysis, source, trim->marker, trim->until);
    if (!marked->len) {
        g_array_unref(marked);
        marked = marker_slices(analysis, source, trim->marker, NULL);
    }
    g_autoptr(GArray) stops = marker_slices(analysis, source, trim->until, NULL);
    guint stop = 0;
    for (guint i = 0; i < marked->len; i++) {
        Interval *interval = &g_array_index(marked, Interval, i);
        while (stop < stops->len &&
               g_array_index(stops, Interval, stop).start_ns <= interval->start_ns)
            stop++;
        if (stop < stops->len)
            interval->end_ns = g_array_index(stops, Interval, stop).start_ns;
        else if (trim->until)
            g_array_set_size(marked, i);
        else if (!interval_length(*interval))
            interval->end_ns = source->extent.end_ns;
    }
    intervals_normalise(marked);
    return marked;
}

static const GArray *own_marked_time(Analysis *analysis, const Source *source) {
    Phase *phase = analysis->phase;
    CacheKey key = {source};
    const GArray *marked = cached_marked_find(phase->cache, key);
    if (!marked)
        marked =
            cached_marked_keep(phase->cache, key, find_marked_time(analysis, source, &phase->trim));
    return marked->len ? marked : NULL;
}

const GArray *analysis_marked_time(Analysis *analysis, const Source *source) {
    const GArray *marked = own_marked_time(analysis, source);
    const Source *other = NULL;
    for (guint i = 0; !marked && (other = analysis_source(analysis, i)); i++)
        if (sources_share_clock(source, other))
            marked = own_marked_time(analysis, other);
    return marked;
}
