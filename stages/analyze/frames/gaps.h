/* What lay between each two presents of a stream. No trim changes it, so it serves every phase. */
#pragma once

#include "stages/store/model/frames.h"

typedef enum {
    GAP_DRAWING, /* the next frame was due: a frame time */
    GAP_IDLE,    /* no frame was due */
    GAP_HANG,    /* it looks idle, but the stream's threads were busy (hangs.h): a frame time */
    GAP_UNKNOWN, /* frames may be missing */
} GapKind;

typedef struct {
    Interval time; /* an idle one can reach to before the first present, or past the last */
    GapKind kind;
    FrameVerdict verdict; /* of the frame that ends it */
    gboolean corrected;   /* it is not what FRAMES_IDLE_NS alone makes it */
} Gap;

typedef struct {
    FrameStream *stream;
    GArray *gaps;    /* Gap, in order */
    Interval extent; /* of the presents */
    gboolean whole;  /* it has intended starts, and no frames may be missing */
} Presents;

/* Takes the stream. Leaves hangs as idle. */
Presents *presents_new(FrameStream *stream);
void presents_free(Presents *presents);

static inline gboolean gap_is_open(const Gap *gap) {
    return gap->time.start_ns == -TIME_LIMIT_NS || gap->time.end_ns == TIME_LIMIT_NS;
}
