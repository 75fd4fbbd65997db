/* Walks a track's slices in order, and knows those around the current one. */
#pragma once

#include "base/pile.h"
#include "stages/store/model/slices.h"

typedef struct {
    Slice slice; /* the current one */
    gint64 id;
    gint64 parent_id; /* 0 at the top, and for a slice outside the nesting */

    const SliceTrack *track;
    SpoolCursor cursor;
    Pile stack;
} SliceWalk;

SliceWalk slice_walk(const SliceTrack *track);
void slice_walk_clear(SliceWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SliceWalk, slice_walk_clear)

gboolean slice_walk_next(SliceWalk *walk);
/* Walks up to the time, which must not fall, and returns the id of the innermost slice then, or 0.
 */
gint64 slice_walk_to(SliceWalk *walk, gint64 ts_ns);
