/* The paths of all of a stream's late frames against those of its frames on time, per frame. */
#pragma once

#include "stages/analyze/frames/frame_path.h"

typedef struct LateSum LateSum;

/* `frames` are JudgedFrame. NULL when no late one has a path. */
LateSum *late_sum_new(const FrameTracer *tracer, const GArray *frames);
void late_sum_free(LateSum *sum);

/* Adds a table of `sums` (LateSum *), and a chart of the first. */
void late_sums_present(Analysis *analysis, const GPtrArray *sums);
