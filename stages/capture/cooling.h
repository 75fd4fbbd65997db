/* Waiting between repeats, until the phone is as cool as it was before the first. */
#pragma once

#include "stages/capture/say.h"
#include "stages/capture/target.h"

typedef struct {
    double battery_c; /* NaN where the phone does not say, as is the next */
    double status;    /* Android's thermal status: 0 while nothing is throttled */
} Warmth;

/* Stops the app first, if the recording is to launch it. Only a phone has any warmth. */
Warmth cooling_measure(const CaptureRequest *request, const Target *target);
/* Waits at most the request's `cool_down_ms`, and says so if that was not enough.
 * Fails if the phone is gone. */
gboolean cooling_wait(const CaptureRequest *request, const Target *target, Warmth goal, Say say,
                      GError **error);
