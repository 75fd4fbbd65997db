#include "stages/store/model/slice_walk.h"

typedef struct {
    Slice slice; /* one with no end lasts as long as its thread */
    gint64 id;
    ThreadId thread;
} Around;

SliceWalk slice_walk(const SliceTrack *track) {
    return (SliceWalk){
        .id = track->first_slice_id - 1, .track = track, .cursor = spool_cursor(&track->slices)};
}

void slice_walk_clear(SliceWalk *walk) {
    spool_cursor_clear(&walk->cursor);
    pile_clear(&walk->stack);
}

/* Leaves the slices that do not hold `inner`, and returns the id of the innermost that does. */
static gint64 unwind(Pile *stack, const Slice *inner, ThreadId thread) {
    for (; stack->count; stack->count--) {
        const Around *top = pile_top(stack, Around);
        if (top->thread == thread && slice_holds(&top->slice, inner))
            return top->id;
    }
    return 0;
}

gboolean slice_walk_next(SliceWalk *walk) {
    const Slice *slice = spool_next(&walk->cursor);
    if (!slice)
        return FALSE;
    walk->slice = *slice;
    walk->id++;
    walk->parent_id = 0;
    if (slice->depth < 0)
        return TRUE;
    Around around = {*slice, walk->id, slice_track_thread(walk->track, slice->ts_ns)};
    if (slice->dur_ns == SLICE_UNFINISHED)
        around.slice.dur_ns = TIME_LIMIT_NS - slice->ts_ns;
    walk->parent_id = unwind(&walk->stack, &around.slice, around.thread);
    *pile_add(&walk->stack, Around) = around;
    return TRUE;
}

gint64 slice_walk_to(SliceWalk *walk, gint64 ts_ns) {
    for (const Slice *next; (next = spool_peek(&walk->cursor)) && next->ts_ns <= ts_ns;)
        slice_walk_next(walk);
    if (walk->id >= walk->track->first_slice_id && walk->slice.ts_ns == ts_ns)
        return walk->id;
    return unwind(&walk->stack, &(Slice){ts_ns, .depth = G_MAXINT16},
                  slice_track_thread(walk->track, ts_ns));
}
