/* Records a target into a run's folder, in the layout and formats that the parse stage reads. */
#pragma once

#include "stages/capture/target.h"

#include "stages/capture/say.h"

typedef enum {
    CAPTURE_WHOLE,
    CAPTURE_REDUCED, /* the target lacks something that was not asked for by name */
    CAPTURE_PARTIAL, /* a source failed */
    CAPTURE_INTERRUPTED,
    CAPTURE_NOT_STARTED, /* no source could start, and the folder is still empty */
} CaptureOutcome;

/* Runs every source at once. Each problem is said as it is met, and the other sources go on.
 * SIGINT, SIGTERM and SIGHUP end the recording early, and keep it. */
CaptureOutcome capture_record(const CaptureRequest *request, const Target *target,
                              const char *folder, Say say);
