#include "stages/analyze/time/markers.h"

#include "stages/store/model/slices.h"

DEFINE_CACHE(GArray, cached_marked, g_array_unref)

/* An instant gives an interval of no length; a slice with no end gives none. */
static GArray *find_slices(const Source *source, const char *name) {
    GArray *found = g_array_new(FALSE, FALSE, sizeof(Interval));
    NameId id = name ? names_find(source->store->names, text_of(name)) : NAME_NONE;
    for (guint i = 0; id != NAME_NONE && i < source->slice_tracks->len; i++) {
        const SliceTrack *track = source->slice_tracks->pdata[i];
        g_auto(SpoolCursor) cursor = spool_cursor(&track->slices);
        const Slice *slice = NULL;
        while ((slice = spool_next(&cursor))) {
            Interval interval = {slice->ts_ns, slice->ts_ns + slice->dur_ns};
            if (slice->name == id && slice->dur_ns != SLICE_UNFINISHED)
                g_array_append_val(found, interval);
        }
    }
    intervals_normalise(found);
    return found;
}

static GArray *find_marked_time(const Source *source, const Trim *trim) {
    GArray *marked = find_slices(source, trim->marker);
    g_autoptr(GArray) stops = find_slices(source, trim->until);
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
        marked = cached_marked_keep(phase->cache, key, find_marked_time(source, &phase->trim));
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
