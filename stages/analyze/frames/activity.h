/* What a stream's process was doing at chosen times, from a scheduler trace on the same clock. */
#pragma once

#include "stages/analyze/frames/pacing.h"
#include "stages/analyze/time/steps.h"

/* A source with switches that was recording beside the stream, or NULL. */
const Source *activity_source(const Analysis *analysis, const Pacing *pacing);

typedef void (*ThreadRan)(guint part, ThreadId thread, gint64 time_ns, gpointer data);

/* Calls `ran` for each stretch of `parts` (Interval: in order, apart, each with a length) in which
 * a thread of the stream's process, else of `app`, was on a CPU. Reads each CPU once. */
void activity_walk(Analysis *analysis, const Pacing *pacing, const Source *source, GArray *parts,
                   ThreadRan ran, gpointer data);
