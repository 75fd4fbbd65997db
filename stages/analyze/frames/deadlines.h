/* Frames against their deadlines: by how much they overran, their CPU time, and who was blamed. */
#pragma once

#include "stages/analyze/frames/pacing.h"

enum {
    JANK_TYPES_APP = JANK_TYPE_APP_DEADLINE | JANK_TYPE_APP_RESYNCED_JITTER,
    JANK_TYPES_SURFACEFLINGER =
        JANK_TYPE_SF_SCHEDULING | JANK_TYPE_SF_CPU_DEADLINE | JANK_TYPE_SF_GPU_DEADLINE,
};

/* Adds frames.overrun_* and frames.cpu_*. */
void deadlines_measure(Analysis *analysis, const Pacing *pacing, const char *scope);
/* Adds frames.missed_by, if the stream has jank types. */
void missed_by_measure(Analysis *analysis, const Pacing *pacing);

/* NaN without both ends. */
double frame_overrun_ms(const Frame *frame);
/* Scopes of frames.missed_by, such as "app, display"; "" for none. */
char *frame_missed_by(const Frame *frame);
