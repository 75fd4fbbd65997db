/* An engine's frames, which run back to back: each one's end stands for its present. */
#pragma once

#include "stages/store/model/frames.h"

typedef enum { LOOP_GAME, LOOP_RENDERING, LOOP_KINDS } LoopKind;

/* Starts zeroed. */
typedef struct {
    FrameStreamId stream;
    gboolean has_start;
    gint64 first_start_ns;
    gint64 first_end_ns;
} FrameLoop;

/* Edges can come in any order, and need not pair up. */
void frame_loop_add_start(FrameLoop *loop, gint64 ts_ns);
void frame_loop_add_end(FrameLoop *loop, LoopKind kind, Source *source, gint64 ts_ns);
/* Adds the first start as a present, so that the first frame has a frame time too. */
void frame_loop_finish(const FrameLoop *loop, Source *source);
