/* How fast memory grows, by a slope that a spike does not move. */
#pragma once

#include "stages/analyze/time/span.h"

enum { GROWTH_MOST_POINTS = 48, GROWTH_LEAST_SECONDS = 30 };

typedef struct {
    gint64 ts_ns;
    double kib;
} GrowthPoint;

/* The median of the slopes between all pairs of points, in KiB a minute (Theil and Sen). Their
 * times rise. NaN for points that are too few, or too close, to tell a spike from growth. */
double growth_of_points(const GrowthPoint *points, guint count);
/* The same for the readings of a track that the span keeps. */
double growth_of_track(const Span *span, const Track *track);
