/* Finds the hangs among slices that have no end. Most such slices were only cut off by the end of
 * the recording, or lost their end, and say nothing. */
#pragma once

#include "stages/analyze/time/span.h"
#include "stages/store/model/slices.h"

typedef struct {
    NameId timer;
    const SliceTrack *track;
    ThreadId thread;
    Interval time; /* to the end of the source's span */
} OpenSlice;

typedef struct OpenSlices OpenSlices;

/* For one source, whose timers have ids below `timers`. */
OpenSlices *open_slices_new(const Source *source, guint timers);
void open_slices_free(OpenSlices *slices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OpenSlices, open_slices_free)

/* Takes every slice that nests in a thread, finished or not: a track at a time, in order. */
void open_slices_see(OpenSlices *slices, const SliceTrack *track, const Slice *slice, NameId timer);
/* An array of OpenSlice. */
GArray *open_slices_hangs(const Analysis *analysis, const OpenSlices *slices);
