/* What slices lie on: a thread, a process, a GPU queue or the system. */
#pragma once

#include "stages/store/model/tasks.h"

/* The metadata event that carries SliceTrack.may_lack_last_end through a JSON export. */
#define MAY_LACK_LAST_END "may_lack_last_end"

typedef enum {
    SLICE_TRACK_THREAD,
    SLICE_TRACK_PROCESS,
    SLICE_TRACK_GPU,
    SLICE_TRACK_SYSTEM
} SliceTrackKind;

typedef struct {
    SliceTrackKind kind;
    NameId name; /* NAME_NONE on a task's own two tracks, which go by its name */
    /* The thread's, or the process's main one. Any other track has none, unless its format gives
     * it a thread id. */
    const Task *task;

    Spool slices;      /* Slice (slices.h) */
    Spool marks;       /* Mark: begins and ends that are not yet paired */
    Spool async_marks; /* AsyncMark */
    Spool flow_steps;  /* FlowStep (flows.h) */
    gboolean lacks_depths;
    int rounding_ns; /* set by parsers: how far rounding can push a slice past its parent's end */
    gboolean may_lack_last_end; /* set by parsers: its writer's last event can be missing */

    /* Once the input is closed. */
    gint64 last_loss_ns; /* of its begins and ends, if `has_loss` */
    gboolean has_loss;
    int first_id;          /* in capture.db, where each lifetime of the task has a track */
    gint64 first_slice_id; /* its slices have consecutive ids */
} SliceTrack;

/* These two find or add a task's own: that of its thread, and that of the process that it leads.
 * A parser whose format lists a GPU queue as a thread can change the track's kind. */
SliceTrack *task_slice_track(Source *source, const Task *task);
SliceTrack *task_process_track(Source *source, const Task *task);
/* Always adds one, which the parser keeps. `task` is NULL for a GPU queue or the system. */
SliceTrack *source_add_slice_track(Source *source, SliceTrackKind kind, const Task *task,
                                   Text name);

/* THREAD_UNKNOWN on a track with no task. */
static inline ThreadId slice_track_thread(const SliceTrack *track, gint64 ts_ns) {
    return track->task ? task_thread_at(track->task, ts_ns) : THREAD_UNKNOWN;
}

static inline int slice_track_id(const SliceTrack *track, gint64 ts_ns) {
    return track->first_id +
           (track->task ? task_thread_at(track->task, ts_ns) - track->task->first_thread : 0);
}

/* Once slices are paired: puts the tracks in the order of their tasks, and gives the ids. */
void slice_tracks_settle(Source *source);
void slice_track_free(SliceTrack *track);
