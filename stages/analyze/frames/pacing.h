/* A stream's frame times within the trim, and what follows from them. */
#pragma once

#include "stages/analyze/frames/gaps.h"
#include "stages/analyze/time/span.h"

typedef enum { JANK_NONE, JANK_SMALL, JANK_BIG } Jank;

typedef struct {
    Interval time; /* from the present before to its own */
    Jank jank;
    FrameVerdict verdict;
} FrameTime;

typedef struct {
    const FrameStream *stream;
    const Span *span; /* its source's */
    gboolean is_app;

    gint64 count;
    gint64 judged; /* frames that have the platform's verdict */
    gint64 missed;
    gint64 janks;
    gint64 big_janks;
    gint64 jank_ns;
    gint64 drawn_ns;   /* the sum of the frame times */
    GArray *times;     /* FrameTime, in order */
    GArray *sorted_ms; /* double */

    /* Interval, in order: when nothing was presented and no frame was due. It is unknown, not idle,
     * where frames may be missing or the stream has no intended starts. */
    GArray *idle;
    gboolean whole;  /* it has intended starts, and no frames may be missing */
    double coverage; /* set by coverage.h */

    gboolean times_corrected; /* it has a Gap that is */
    gboolean
        missed_corrected; /* it has a frame that only JANK_TYPES_EXCUSED keep from being missed */
} Pacing;

Pacing *pacing_new(Analysis *analysis, const Presents *presents);
void pacing_free(Pacing *pacing);

static inline double interval_ms(Interval interval) {
    return (double)interval_length(interval) / NS_PER_MS;
}

/* These are NaN without a frame time. */
double pacing_fps(const Pacing *pacing);
double pacing_low1(const Pacing *pacing);
