/* How far in time each stretch of a track's slices reaches. It lets a phase read only the slices
 * that can touch it, though they are ordered by their start alone. */
#pragma once

#include "stages/analyze/time/span.h"
#include "stages/store/model/slices.h"

typedef struct {
    Interval starts;
    gint64 end_ns; /* the latest */
    guint slices;
} SliceReach;

/* Takes each of a track's slices in turn. `reaches` is an array of SliceReach. */
static inline void slice_reach_see(GArray *reaches, const Slice *slice) {
    SliceReach *last = reaches->len ? &g_array_index(reaches, SliceReach, reaches->len - 1) : NULL;
    if (!last || last->slices == SPOOL_CHUNK_RECORDS) {
        g_array_append_vals(reaches, &(SliceReach){INTERVAL_NONE, -TIME_LIMIT_NS}, 1);
        last = &g_array_index(reaches, SliceReach, reaches->len - 1);
    }
    interval_include(&last->starts, slice->ts_ns);
    last->end_ns = MAX(last->end_ns, slice->ts_ns + MAX(slice->dur_ns, 0));
    last->slices++;
}

/* Ordered Intervals, in which every finished slice that touches the span's kept time starts. */
GArray *slice_reach_starts(const GArray *reaches, const Span *span);
