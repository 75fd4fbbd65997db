#include "stages/export/timing_walk.h"

#include "base/order.h"

typedef struct {
    Slice slice;
    int selected; /* among it and its ancestors */
} Enclosing;

/* A track with a name of its own is no thread, so it gets an id above any thread's. */
static gint64 tid_of(const SliceTrack *track) {
    return track->name ? (G_GINT64_CONSTANT(1) << 32) + track->first_id : track->task->tid;
}

static int by_tid(gconstpointer a, gconstpointer b) {
    return ORDER(tid_of(*(const SliceTrack *const *)a), tid_of(*(const SliceTrack *const *)b));
}

TimingWalk *timing_walk_new(const Store *store, const TimingOptions *options) {
    TimingWalk *walk = g_new(TimingWalk, 1);
    *walk = (TimingWalk){.store = store,
                         .options = options,
                         .tracks = g_ptr_array_new(),
                         .stack = g_array_new(FALSE, FALSE, sizeof(Enclosing))};
    for (guint i = 0; i < store->sources->len; i++)
        g_ptr_array_extend(walk->tracks, ((Source *)store->sources->pdata[i])->slice_tracks, NULL,
                           NULL);
    g_ptr_array_sort(walk->tracks, by_tid);
    return walk;
}

void timing_walk_free(TimingWalk *walk) {
    if (!walk)
        return;
    spool_cursor_clear(&walk->cursor);
    g_ptr_array_unref(walk->tracks);
    g_array_unref(walk->stack);
    g_free(walk);
}

static gboolean selects_thread(const TimingWalk *walk, const char *name) {
    g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, walk->tid);
    for (char **wanted = walk->options->threads; wanted && *wanted; wanted++)
        if (g_str_equal(*wanted, id) || (name && g_pattern_match_simple(*wanted, name)))
            return TRUE;
    return !walk->options->threads;
}

/* The next nested slice of any track, or NULL. */
static const Slice *next_slice(TimingWalk *walk) {
    const Slice *slice = NULL;
    while (!(slice = spool_next(&walk->cursor)) || slice->depth < 0) {
        if (slice)
            continue;
        if (walk->next_track == walk->tracks->len)
            return NULL;
        spool_cursor_clear(&walk->cursor);
        walk->cursor =
            spool_cursor(&((const SliceTrack *)walk->tracks->pdata[walk->next_track++])->slices);
    }
    const SliceTrack *track = walk->tracks->pdata[walk->next_track - 1];
    if (slice_track_id(track, slice->ts_ns) != walk->track_id) {
        walk->track_id = slice_track_id(track, slice->ts_ns);
        walk->tid = tid_of(track);
        walk->thread_selected = selects_thread(
            walk, track->name
                      ? names_text(walk->store->names, track->name)
                      : store_thread_name(walk->store, slice_track_thread(track, slice->ts_ns)));
        g_array_set_size(walk->stack, 0);
    }
    return slice;
}

static gboolean selects(const TimingOptions *options, const Slice *slice) {
    gint64 from_ns = options->time.start_ns;
    return (slice->metadata || !options->metadata_only) && slice->ts_ns < options->time.end_ns &&
           (slice->ts_ns >= from_ns || slice->ts_ns + slice->dur_ns > from_ns);
}

static int selected_ancestors(GArray *stack, const Slice *slice) {
    for (; stack->len; stack->len--) {
        const Enclosing *top = &g_array_index(stack, Enclosing, stack->len - 1);
        if (slice_holds(&top->slice, slice))
            return top->selected;
    }
    return 0;
}

gboolean timing_walk_next(TimingWalk *walk) {
    const Slice *slice = NULL;
    while ((slice = next_slice(walk))) {
        if (!walk->thread_selected)
            continue;
        gboolean selected = selects(walk->options, slice);
        if (slice->dur_ns == SLICE_UNFINISHED) {
            walk->unfinished += selected;
            continue;
        }
        walk->slice = *slice;
        walk->level = selected_ancestors(walk->stack, slice);
        Enclosing enclosing = {*slice, walk->level + selected};
        g_array_append_val(walk->stack, enclosing);
        if (selected)
            return TRUE;
    }
    return FALSE;
}
