/* Named, nested stretches of a track's time: atrace sections, engine timers, bookmarks. */
#pragma once

#include "stages/store/model/arguments.h"
#include "stages/store/model/slice_tracks.h"

enum {
    MAX_SLICE_DEPTH = 4096,
    SLICE_UNFINISHED = -1, /* as a duration: the capture has no end for it */
    DEPTH_ASYNC = -1,      /* outside the track's nesting: it can overlap any other slice */
    DEPTH_INSTANT = -2,    /* a moment, such as a bookmark; no duration and no nesting */
    DEPTH_UNKNOWN = -3,    /* from a parser: to be worked out from the times */
};

typedef guint16 CategoryId; /* 0 is none */

/* SliceTrack.slices holds these by start, a parent before its children, once the input is closed.
 */
typedef struct {
    gint64 ts_ns;
    gint64 dur_ns;
    NameId name;
    gint16 depth; /* from 0, or one of DEPTH_* */
    CategoryId category;
    guint32 metadata; /* from source_add_metadata(), or 0 */
    ArgsId args;
} Slice;

/* Whether `slice`, which comes later on its track, lies in `outer`. Both are finished and nested.
 * Depth alone cannot tell, as a filtered capture can lack the slices between them. */
static inline gboolean slice_holds(const Slice *outer, const Slice *slice) {
    gint64 end_ns = outer->ts_ns + outer->dur_ns;
    return outer->depth < slice->depth &&
           (slice->ts_ns < end_ns || slice->ts_ns + slice->dur_ns <= end_ns);
}

/* For captures that give whole slices. Those that start together and have a depth must come parent
 * first. */
void slice_track_add(Source *source, SliceTrack *track, Slice slice);

/* For captures that give begins and ends, in any order; a begin's duration and depth are ignored.
 * An end closes the innermost open slice at its time and adds its `args`, and is ignored when there
 * is none. */
void slice_track_begin(Source *source, SliceTrack *track, Slice begin);
void slice_track_end(Source *source, SliceTrack *track, gint64 ts_ns, ArgsId args);
/* Begins or ends were lost after this time, so the slices that are open then stay unfinished. */
void slice_track_lose(Source *source, SliceTrack *track, gint64 ts_ns);
/* These have no metadata, and an end closes the open slice that has its `key`. */
void slice_track_begin_async(Source *source, SliceTrack *track, Slice begin, gint64 key);
void slice_track_end_async(Source *source, SliceTrack *track, gint64 ts_ns, ArgsId args,
                           gint64 key);

/* The same for plain slices: on the task's thread, and asynchronous ones on its process. */
void task_add_slice(Source *source, Task *task, Slice slice);
void task_begin_slice(Source *source, Task *task, gint64 ts_ns, NameId name, gint64 metadata);
void task_end_slice(Source *source, Task *task, gint64 ts_ns);
void task_begin_async(Source *source, Task *task, gint64 ts_ns, NameId name, gint64 key);
void task_end_async(Source *source, Task *task, gint64 ts_ns, gint64 key);

CategoryId source_category(Source *source, Text name);
/* NAME_NONE for none. */
NameId slice_category(const Source *source, const Slice *slice);

gint64 source_add_metadata(Source *source, Text text);

/* Reads back what source_add_metadata() kept. */
Query *slice_metadata_query(Store *store);
/* Empty when the slice has none. Lasts until the next call. */
Text slice_metadata(Store *store, Query *query, const Slice *slice);

/* What slice_pairing.c reads. */
typedef struct {
    gint64 ts_ns;
    NameId name;
    CategoryId category;
    guint8 is_end;
    guint8 is_loss;
    guint32 metadata;
    ArgsId args;
} Mark;

typedef struct {
    Mark mark;
    gint64 key;
} AsyncMark;
