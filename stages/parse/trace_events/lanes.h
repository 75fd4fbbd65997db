/* Slices that lie on no thread. Programs give each piece of work a key, an id or a track of its
 * own, and can have millions of them. Slices of one key nest. Each key borrows a slice track, a
 * lane, only while it has a slice open, so there are as many lanes as keys in use at one time. */
#pragma once

#include "stages/store/model/flows.h"
#include "stages/store/model/slices.h"

typedef struct Lanes Lanes;
/* The lanes of one name in one process. */
typedef struct LaneGroup LaneGroup;

typedef enum {
    LANE_BEGIN,
    LANE_END,   /* of the key's innermost slice, or with a name, the innermost of that name */
    LANE_WHOLE, /* an instant, or a slice with its duration */
    LANE_FLOW,
    LANE_LOSS, /* what the writer has open stays unfinished */
} LaneMarkKind;

typedef struct {
    union {
        Slice slice;
        FlowStep flow;
    };
    gint64 key;
    LaneGroup *group; /* NULL: asked of the LaneFinder, by the key */
    guint32 writer;
    LaneMarkKind kind;
} LaneMark;

typedef struct {
    SliceTrack *thread; /* if the key proves to be a thread's; else the next */
    LaneGroup *group;
} LanePlace;
typedef LanePlace (*LaneFinder)(gpointer data, gint64 key);

Lanes *lanes_new(Source *source);
/* `process` can be NULL, and `name` NAME_NONE. */
LaneGroup *lanes_group(Lanes *lanes, const Task *process, NameId name);
/* In any order. */
void lanes_add(Lanes *lanes, const LaneMark *mark);
/* Gives the source its slices, and frees the lanes. `find` is NULL if every mark has a group. */
void lanes_close(Lanes *lanes, LaneFinder find, gpointer data);

/* For a mark whose place is a thread's track, which pairs its own begins and ends. */
void thread_add_mark(Source *source, SliceTrack *thread, const LaneMark *mark);
