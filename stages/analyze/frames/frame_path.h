/* A frame's critical path. It passes from the UI thread to the thread that draws, and on the frame
 * timeline on to the GPU and SurfaceFlinger's main thread. */
#pragma once

#include "stages/analyze/frames/lateness.h"
#include "stages/analyze/frames/work.h"
#include "stages/analyze/waits/critical_path.h"

/* What the paths of one stream's frames are found with. */
typedef struct {
    const FrameStream *stream;
    const Source *trace; /* NULL unless it has wake-ups and the stream's threads */
    Waits *waits;
    const ProcessWork *work;
    GArray *render_threads; /* ThreadId: of the stream's process */
    GArray *compositors;    /* ThreadId: SurfaceFlinger's main thread, one for each start */
} FrameTracer;

FrameTracer frame_tracer(Analysis *analysis, const FrameStream *stream);
void frame_tracer_clear(FrameTracer *tracer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FrameTracer, frame_tracer_clear)

/* The label of the time from the end of DrawFrame until the buffer is ready. */
#define GPU_LABEL "GPU or buffer queue"

/* Whether the trace covers the frame's life. */
gboolean frame_is_traced(const FrameTracer *tracer, const JudgedFrame *judged);
/* PathSegment that tile the frame's life. NULL unless it is traced, and its thread is known. */
GArray *frame_path(const FrameTracer *tracer, const JudgedFrame *judged);
/* When the app had done its part, within the frame's life. */
gint64 frame_handed_in_ns(const JudgedFrame *judged);
