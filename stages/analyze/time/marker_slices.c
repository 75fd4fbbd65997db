#include "stages/analyze/time/marker_slices.h"

#include "stages/store/model/slices.h"

/* The slices of the names that were looked for so far. */
typedef struct {
    guint bound;
    GArray **by_name; /* Interval; NULL for another name */
} Found;

static void found_free(Found *found) {
    for (guint i = 0; i < found->bound; i++)
        g_clear_pointer(&found->by_name[i], g_array_unref);
    g_free(found->by_name);
    g_free(found);
}

DEFINE_CACHE(Found, cached_found, found_free)
DEFINE_CACHE(GArray, cached_matches, g_array_unref)

/* GLib's patterns would also take ? for a wildcard. */
static gboolean matches(char **pieces, const char *name) {
    if (!g_str_has_prefix(name, *pieces))
        return FALSE;
    for (name += strlen(*pieces++); name && pieces[1]; pieces++)
        if ((name = strstr(name, *pieces)))
            name += strlen(*pieces);
    return name && g_str_has_suffix(name, *pieces);
}

/* NameId. A name that is spelt with the * itself is the only one meant. */
static const GArray *names_matching(Analysis *analysis, const char *pattern) {
    CacheKey key = {g_intern_string(pattern)};
    GArray *ids = cached_matches_find(analysis->cache, key);
    if (ids)
        return ids;
    ids = cached_matches_keep(analysis->cache, key, g_array_new(FALSE, FALSE, sizeof(NameId)));
    const Names *names = analysis->store->names;
    NameId exact = pattern ? names_find(names, text_of(pattern)) : NAME_NONE;
    if (exact != NAME_NONE)
        return g_array_append_val(ids, exact);
    g_auto(GStrv) pieces = pattern && strchr(pattern, '*') ? g_strsplit(pattern, "*", -1) : NULL;
    for (NameId id = 1; pieces && id < names_bound(names); id++)
        if (matches(pieces, names_text(names, id)))
            g_array_append_val(ids, id);
    return ids;
}

/* Returns whether any of the pattern's names is new. */
static gboolean want(Analysis *analysis, Found *found, const char *pattern, guint8 *is_new) {
    const GArray *ids = names_matching(analysis, pattern);
    gboolean any = FALSE;
    for (guint i = 0; i < ids->len; i++) {
        NameId id = g_array_index(ids, NameId, i);
        if (id >= found->bound || found->by_name[id])
            continue;
        found->by_name[id] = g_array_new(FALSE, FALSE, sizeof(Interval));
        any = is_new[id] = TRUE;
    }
    return any;
}

static void look_for(Analysis *analysis, const Source *source, Found *found, const char *pattern) {
    g_autofree guint8 *is_new = g_new0(guint8, found->bound);
    if (!want(analysis, found, pattern, is_new))
        return;
    want(analysis, found, analysis->phase->trim.until, is_new);
    const GArray *phases = analysis->options->phases;
    for (guint i = 0; phases && i < phases->len; i++) {
        want(analysis, found, g_array_index(phases, NamedTrim, i).trim.marker, is_new);
        want(analysis, found, g_array_index(phases, NamedTrim, i).trim.until, is_new);
    }
    for (guint i = 0; i < source->slice_tracks->len; i++) {
        const SliceTrack *track = source->slice_tracks->pdata[i];
        g_auto(SpoolCursor) cursor = spool_cursor(&track->slices);
        for (const Slice *slice; (slice = spool_next(&cursor));) {
            if (!is_new[slice->name] || slice->dur_ns == SLICE_UNFINISHED)
                continue;
            Interval interval = {slice->ts_ns, slice->ts_ns + slice->dur_ns};
            g_array_append_val(found->by_name[slice->name], interval);
        }
    }
}

static Found *found_in(Analysis *analysis, const Source *source) {
    Found *found = cached_found_find(analysis->cache, (CacheKey){source});
    if (found)
        return found;
    found = g_new(Found, 1);
    found->bound = names_bound(analysis->store->names);
    found->by_name = g_new0(GArray *, found->bound);
    return cached_found_keep(analysis->cache, (CacheKey){source}, found);
}

GArray *marker_slices(Analysis *analysis, const Source *source, const char *pattern,
                      const char *except) {
    Found *found = found_in(analysis, source);
    look_for(analysis, source, found, pattern);
    const GArray *ids = names_matching(analysis, pattern);
    const GArray *excepted = names_matching(analysis, except);
    GArray *intervals = g_array_new(FALSE, FALSE, sizeof(Interval));
    for (guint i = 0, j = 0; i < ids->len; i++) {
        NameId id = g_array_index(ids, NameId, i);
        while (j < excepted->len && g_array_index(excepted, NameId, j) < id)
            j++;
        if (id < found->bound && (j == excepted->len || g_array_index(excepted, NameId, j) != id))
            g_array_append_vals(intervals, found->by_name[id]->data, found->by_name[id]->len);
    }
    intervals_normalise(intervals);
    return intervals;
}
