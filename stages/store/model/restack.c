#include "stages/store/model/restack.h"

static gint64 end_of(const Slice *slice) {
    return slice->dur_ns == SLICE_UNFINISHED ? TIME_LIMIT_NS : slice->ts_ns + slice->dur_ns;
}

static int outermost_first(gconstpointer a, gconstpointer b) {
    const Slice *first = a;
    const Slice *second = b;
    if (end_of(first) != end_of(second))
        return end_of(first) > end_of(second) ? -1 : 1;
    return first->depth - second->depth;
}

/* Of slices that start together, only deeper ones can follow one that takes time. */
static gboolean is_in_order(const GArray *together) {
    gint32 held_depth = DEPTH_UNKNOWN;
    for (guint i = 0; i < together->len; i++) {
        const Slice *slice = &g_array_index(together, Slice, i);
        if (slice->depth <= held_depth)
            return FALSE;
        if (slice->dur_ns)
            held_depth = slice->depth;
    }
    return TRUE;
}

static gint32 implied_depth(Source *source, const SliceTrack *track, GArray *open_ends_ns,
                            const Slice *slice) {
    gint64 end_ns = end_of(slice);
    /* One that is mostly outside is a sibling that seems to start early. */
    gint64 held_to_ns = end_ns - CLAMP(slice->dur_ns / 2, 0, track->rounding_ns);
    while (open_ends_ns->len && g_array_index(open_ends_ns, gint64, open_ends_ns->len - 1) <
                                    MAX(held_to_ns, slice->ts_ns + 1))
        open_ends_ns->len--;
    gint32 depth = (gint32)open_ends_ns->len;
    if (depth < MAX_SLICE_DEPTH - 1)
        g_array_append_val(open_ends_ns, end_ns);
    else
        source_count_damage(source, ISSUE_UNSUPPORTED,
                            "slices at the limit of 4096 levels, which cannot have children", "ns",
                            slice->ts_ns);
    return depth;
}

static void write_together(Source *source, const SliceTrack *track, GArray *together,
                           GArray *open_ends_ns, Spool *stacked) {
    if (!is_in_order(together))
        g_array_sort(together, outermost_first);
    for (guint i = 0; i < together->len; i++) {
        Slice slice = g_array_index(together, Slice, i);
        if (slice.depth == DEPTH_UNKNOWN)
            slice.depth = (gint16)implied_depth(source, track, open_ends_ns, &slice);
        *(Slice *)spool_append(stacked, slice.ts_ns) = slice;
    }
    together->len = 0;
}

void slice_track_restack(Source *source, SliceTrack *track) {
    track->lacks_depths = FALSE;
    if (!track->slices.count)
        return;
    spool_sort(&track->slices);
    Spool stacked;
    spool_init(&stacked, track->slices.scratch, sizeof(Slice));
    g_autoptr(GArray) together = g_array_new(FALSE, FALSE, sizeof(Slice));
    g_autoptr(GArray) open_ends_ns = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_auto(SpoolCursor) cursor = spool_cursor(&track->slices);
    const Slice *slice = NULL;
    while ((slice = spool_next(&cursor))) {
        if (together->len && slice->ts_ns != g_array_index(together, Slice, 0).ts_ns)
            write_together(source, track, together, open_ends_ns, &stacked);
        g_array_append_vals(together, slice, 1);
    }
    write_together(source, track, together, open_ends_ns, &stacked);
    spool_clear(&track->slices);
    track->slices = stacked;
}
