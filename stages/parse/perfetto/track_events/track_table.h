/* What each track's uuid stands for, from its TrackDescriptor. */
#pragma once

#include "stages/parse/trace_events/trace_event.h"
#include "stages/store/model/tracks.h"

typedef struct {
    gboolean is_thread_usage; /* CPU time or instructions, which the SDK adds to each event */
    gboolean is_incremental;
    double multiplier;
    NameId unit;
    Track *track; /* from its first value on */
} DescribedCounter;

typedef struct {
    guint64 uuid;
    guint64 parent_uuid;
    NameId name;
    const Actor *actor;        /* of a thread's or a process's own track */
    SliceTrack *thread;        /* of a thread's, unless it asks to be kept apart */
    DescribedCounter *counter; /* NULL for a track of slices */
} DescribedTrack;

typedef struct TrackTable TrackTable;

TrackTable *track_table_new(TraceEventSink *sink);
void track_table_free(TrackTable *table);

typedef struct {
    const Actor *actor; /* NULL when it describes no thread */
    gint64 pid;
    gint64 reference_us; /* on the monotonic clock */
    gboolean has_reference;
} DescribedThread;

/* These read a TrackDescriptor, a ThreadDescriptor and a ProcessDescriptor. FALSE on damage. */
gboolean track_table_describe(TrackTable *table, gint64 ts_ns, Text message,
                              DescribedThread *thread);
gboolean track_table_describe_thread(TrackTable *table, gint64 ts_ns, Text message,
                                     DescribedThread *thread);
gboolean track_table_describe_process(TrackTable *table, gint64 ts_ns, Text message);

/* NULL when it has not been described. */
const DescribedTrack *track_table_find(TrackTable *table, guint64 uuid);
/* The thread or process of the track, or of its nearest ancestor that has one; else NULL. */
const Actor *track_table_owner(TrackTable *table, const DescribedTrack *track);
/* `event_name` serves when the track has no name. */
Track *track_table_counter(TrackTable *table, const DescribedTrack *track, NameId event_name);
/* A LaneFinder, whose data is the table. */
LanePlace track_table_place(gpointer data, gint64 uuid);
