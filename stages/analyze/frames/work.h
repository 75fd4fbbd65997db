/* Finds the slices in which a frame was made. */
#pragma once

#include "stages/analyze/analysis.h"
#include "stages/store/model/frames.h"

typedef struct {
    gint64 key; /* what its list is sorted by */
    Interval time;
    ThreadId thread;
} WorkSlice;

/* Each can be NULL. */
typedef struct {
    const WorkSlice *ui;   /* doFrame */
    const WorkSlice *draw; /* the DrawFrame that followed */
    const WorkSlice *swap; /* the frame's swap; on the frame timeline, only if it has no `draw` */
} FrameWork;

typedef struct ProcessWork ProcessWork;

/* The slices of the stream's process, which the analysis keeps. NULL when there are none, or the
 * stream is neither of the frame timeline nor of swaps. */
const ProcessWork *stream_work(Analysis *analysis, const FrameStream *stream);
/* `work` can be NULL. */
FrameWork frame_work(const ProcessWork *work, const FrameStream *stream, const Frame *frame);

/* Whether the process is the stream's, whose name can be fuller than the kernel's. */
gboolean stream_is_of(const FrameStream *stream, const char *process);
