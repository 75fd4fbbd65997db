#include "stages/store/model/slice_pairing.h"

#include "stages/store/model/restack.h"
#include "stages/store/model/spool_sort.h"

typedef struct {
    Slice slice;
    gint64 index; /* in SliceTrack.slices */
} Begun;

static void begin(Source *source, SliceTrack *track, const Mark *mark, int depth, Begun *begun) {
    begun->index = track->slices.count;
    begun->slice = (Slice){mark->ts_ns,    SLICE_UNFINISHED, mark->name, (gint16)depth,
                           mark->category, mark->metadata,   mark->args};
    slice_track_add(source, track, begun->slice);
}

static void end(Source *source, SliceTrack *track, Begun *begun, const Mark *mark) {
    begun->slice.dur_ns = mark->ts_ns - begun->slice.ts_ns;
    if (mark->args)
        begun->slice.args = arguments_join(source, begun->slice.args, mark->args);
    spool_replace(&track->slices, begun->index, &begun->slice);
    interval_include(&source->extent, mark->ts_ns);
}

static void push(Source *source, SliceTrack *track, Pile *stack, const Mark *mark) {
    /* Begins that never end pile up; starting over keeps the slices that come after them. */
    if (stack->count == MAX_SLICE_DEPTH) {
        source_count_damage(source, ISSUE_UNSUPPORTED,
                            "stacks of over 4096 slices that were left unfinished", "ns",
                            mark->ts_ns);
        stack->count = 0;
    }
    /* Among whole slices with no depth, the stack does not tell it. */
    int depth = track->lacks_depths ? DEPTH_UNKNOWN : (int)stack->count;
    begin(source, track, mark, depth, pile_add(stack, Begun));
}

static void pair_nested(Source *source, SliceTrack *track) {
    g_auto(Pile) stack = {0};
    g_auto(SortedCursor) cursor = sorted_cursor(&track->marks);
    ThreadId thread = THREAD_UNKNOWN;
    for (const Mark *mark; (mark = sorted_next(&cursor));) {
        ThreadId now = slice_track_thread(track, mark->ts_ns);
        if (now != thread || mark->is_loss)
            stack.count = 0;
        thread = now;
        if (mark->is_loss) {
            track->has_loss = TRUE;
            track->last_loss_ns = mark->ts_ns;
        }
        if (!mark->is_end)
            push(source, track, &stack, mark);
        else if (stack.count)
            end(source, track, pile_at(&stack, Begun, --stack.count), mark);
    }
}

static void pair_async(Source *source, SliceTrack *track) {
    g_autoptr(GHashTable) by_key =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    g_auto(SortedCursor) cursor = sorted_cursor(&track->async_marks);
    for (const AsyncMark *async; (async = sorted_next(&cursor));) {
        Begun *open = g_hash_table_lookup(by_key, &async->key);
        if (!async->mark.is_end) {
            Begun *begun = g_new(Begun, 1);
            begin(source, track, &async->mark, DEPTH_ASYNC, begun);
            g_hash_table_replace(by_key, g_memdup2(&async->key, sizeof async->key), begun);
        } else if (open) {
            end(source, track, open, &async->mark);
            g_hash_table_remove(by_key, &async->key);
        }
    }
}

void slices_settle(Source *source) {
    for (guint i = 0; i < source->slice_tracks->len; i++) {
        SliceTrack *track = source->slice_tracks->pdata[i];
        if (track->marks.count)
            pair_nested(source, track);
        if (track->async_marks.count)
            pair_async(source, track);
        if (track->lacks_depths)
            slice_track_restack(source, track);
        spool_sort(&track->slices);
    }
    source_end_file(source);
}
