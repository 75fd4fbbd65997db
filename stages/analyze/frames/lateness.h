/* Which frames were late: by the platform's verdict, else by the stream's refresh budget. */
#pragma once

#include "stages/analyze/frames/pacing.h"

typedef struct {
    const Frame *frame;
    Interval frame_time; /* INTERVAL_NONE when it has none, as after a pause */
    Interval life;       /* from when its work could have begun until it was shown or dropped */
    gboolean late;
} JudgedFrame;

/* The time between frames at the rate that the stream aims for; 0 when it cannot be told. */
gint64 pacing_budget_ns(const Pacing *pacing);
/* JudgedFrame, in order, for each frame within the trim that can be judged. */
GArray *pacing_judge(const Pacing *pacing);

/* What the user waited: its frame time, else its life. */
static inline double judged_frame_ms(const JudgedFrame *judged) {
    return interval_ms(interval_exists(judged->frame_time) ? judged->frame_time : judged->life);
}
