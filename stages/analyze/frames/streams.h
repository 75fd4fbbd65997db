/* The run's frame streams, from every source, and which of them is the main one. */
#pragma once

#include "stages/analyze/frames/pacing.h"

typedef struct {
    GPtrArray *all;            /* Pacing *: the main one, then the most frames first */
    const Pacing *main;        /* NULL when there is none, or `app` is set and has none */
    gboolean bars_passed_over; /* a bar of the system has more frames than the main one */
} Streams;

/* The running phase keeps them. */
const Streams *analysis_streams(Analysis *analysis);

/* "com.example" in "SurfaceView[com.example/com.example.Main](BLAST)", or NULL. */
char *layer_package(const char *layer);
