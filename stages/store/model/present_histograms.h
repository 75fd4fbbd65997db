/* SurfaceFlinger's running histograms of the time between a layer's presents. */
#pragma once

#include "stages/store/model/source.h"

typedef struct {
    double ms; /* the frame time that stands for the bucket */
    gint64 frames;
} PresentBucket;

typedef struct {
    int dump;     /* counts the source's dumps */
    gint64 since; /* when the totals were last cleared, in seconds */
    Text layer;
    double janky;          /* NaN when not given */
    const GArray *buckets; /* PresentBucket */
} PresentHistogram;

/* A layer has one for each refresh rate that it ran at. */
void source_add_present_histogram(Source *source, const PresentHistogram *histogram);
