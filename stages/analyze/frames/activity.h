/* What a stream's process was doing at chosen times, from a scheduler trace on the same clock. */
#pragma once

#include "stages/analyze/frames/pacing.h"
#include "stages/analyze/time/steps.h"

/* A source with switches that was recording beside the stream, or NULL. */
const Source *stream_scheduler(const Analysis *analysis, const FrameStream *stream);

static inline const Source *activity_source(const Analysis *analysis, const Pacing *pacing) {
    return stream_scheduler(analysis, pacing->stream);
}

/* The stream's process, else `app`; can be NULL. */
static inline const char *activity_process(const Analysis *analysis, const FrameStream *stream) {
    return stream->process ? stream->process : analysis->options->app;
}

typedef void (*ThreadRan)(guint part, ThreadId thread, gint64 time_ns, gpointer data);

/* Calls `ran` for each stretch of `parts` (Interval: in order, apart, each with a length) in which
 * a thread of activity_process() was on a CPU. Reads each CPU once. */
void activity_walk(Analysis *analysis, const Pacing *pacing, const Source *source, GArray *parts,
                   ThreadRan ran, gpointer data);
