/* Frames from the slices in which threads hand buffers to the display. */
#pragma once

#include "stages/analyze/analysis.h"
#include "stages/store/model/frames.h"

/* Adds a FrameStream, named `process/thread`, for each thread of the source that swaps buffers.
 * A present is the end of a swap. */
void swaps_find(Analysis *analysis, const Source *source, GPtrArray *streams);
