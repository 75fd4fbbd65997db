/* Tells a hang from a pause. An app that hangs asks for no frame, so both look idle to the
 * platform.
 *
 * A gap is a hang when the stream's threads ran for over half of it, and were not drawing another
 * stream. Those threads are the process's main thread, an engine's game and render threads, and any
 * that keeps step with the frames. */
#pragma once

#include "stages/analyze/analysis.h"
#include "stages/analyze/frames/gaps.h"

/* Turns such GAP_IDLE of `all` (Presents *) into GAP_HANG. Reads each scheduler trace once. */
void hangs_find(const Analysis *analysis, const GPtrArray *all);
