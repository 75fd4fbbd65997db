/* Named, nested stretches of a thread's time: atrace sections, engine timers, bookmarks. */
#pragma once

#include "stages/store/model/tasks.h"

enum {
    MAX_SLICE_DEPTH = 4096,
    SLICE_UNFINISHED = -1, /* as a duration: the capture has no end for it */
    DEPTH_ASYNC = -1,      /* outside the thread's nesting: it can overlap any other slice */
    DEPTH_INSTANT = -2,    /* a moment, such as a bookmark; no duration and no nesting */
};

/* Task.slices holds these by start, a parent before its children, once the input is closed. */
typedef struct {
    gint64 ts_ns;
    gint64 dur_ns;
    NameId name;
    gint32 depth;    /* from 0, or one of DEPTH_* */
    gint64 metadata; /* from source_add_metadata(), or 0 */
} Slice;

/* Whether `slice`, which comes later in its task, lies in `outer`. Both are finished and nested.
 * Depth alone cannot tell, as a filtered capture can lack the slices between them. */
static inline gboolean slice_holds(const Slice *outer, const Slice *slice) {
    gint64 end_ns = outer->ts_ns + outer->dur_ns;
    return outer->depth < slice->depth &&
           (slice->ts_ns < end_ns || slice->ts_ns + slice->dur_ns <= end_ns);
}

/* For captures that give whole slices. Those that start together must come parent first. */
void task_add_slice(Source *source, Task *task, Slice slice);

/* For captures that give begins and ends, in any order. An end closes the innermost open slice
 * at its time, and is ignored when there is none. */
void task_begin_slice(Source *source, Task *task, gint64 ts_ns, NameId name, gint64 metadata);
void task_end_slice(Source *source, Task *task, gint64 ts_ns);
/* An end closes the open slice that has its `key`. */
void task_begin_async(Source *source, Task *task, gint64 ts_ns, NameId name, gint64 key);
void task_end_async(Source *source, Task *task, gint64 ts_ns, gint64 key);

gint64 source_add_metadata(Source *source, Text text);

/* Reads back what source_add_metadata() kept. */
Query *slice_metadata_query(Store *store);
/* Empty when the slice has none. Lasts until the next call. */
Text slice_metadata(Store *store, Query *query, const Slice *slice);

/* For source.c. */
void slices_settle(Source *source);
