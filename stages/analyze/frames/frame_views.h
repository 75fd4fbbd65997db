/* Charts and series of frame streams. Each stream here has at least one frame time. */
#pragma once

#include "stages/analyze/frames/pacing.h"

/* A line for each of `streams` (Pacing *), of which there is at least one. */
Chart *fps_chart(Analysis *analysis, const GPtrArray *streams);
Chart *frame_time_chart(const Pacing *pacing);
Chart *frame_histogram(const Pacing *pacing);
/* Its frame times must pass windows_fit(). */
void fps_table_write(Analysis *analysis, const Pacing *pacing);
