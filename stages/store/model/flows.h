/* Flows tie moments on different tracks together, such as a task's posting and its run. Steps are
 * kept as they come and joined only when read, so open flows take no memory. */
#pragma once

#include "stages/store/model/slice_tracks.h"

typedef enum { FLOW_START, FLOW_STEP, FLOW_END } FlowRole;

/* It belongs to the innermost slice of its track at that time. */
typedef struct {
    gint64 ts_ns;
    gint64 id;   /* shared by the steps of one flow. After an end, or with a start, it is another */
    NameId name; /* ids of different names are different flows; not NAME_NONE */
    FlowRole role;
} FlowStep;

/* In any order. */
void slice_track_add_flow(Source *source, SliceTrack *track, FlowStep step);

/* For intake.c. */
void flows_settle(Source *source);
