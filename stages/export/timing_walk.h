/* The selected scopes, thread by thread and parents first, each with its place in a tree of
 * selected scopes only. Holds no more than the stack around the current one. */
#pragma once

#include "stages/export/timing_options.h"
#include "stages/store/model/slices.h"

typedef struct {
    /* The current scope. */
    Slice slice;
    gint64 tid;
    int level; /* how many of its ancestors are selected */

    gint64 unfinished;
    const Store *store;
    const TimingOptions *options;
    GPtrArray *tracks;
    guint next_track;
    SpoolCursor cursor;
    int track_id;
    gboolean thread_selected;
    GArray *stack;
} TimingWalk;

TimingWalk *timing_walk_new(const Store *store, const TimingOptions *options);
void timing_walk_free(TimingWalk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TimingWalk, timing_walk_free)

/* FALSE at the end. */
gboolean timing_walk_next(TimingWalk *walk);
