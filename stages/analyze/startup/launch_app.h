/* The app's side of a launch: its main thread, its stages, and when it was displayed. */
#pragma once

#include "stages/analyze/startup/launch.h"
#include "stages/analyze/startup/signs.h"

/* A frame that begins later than this after a request is no answer to it. */
#define PROMPT_FRAME_NS NS_PER_S

/* Fills those in, and the type if the system did not give it. What happens from `next_ns` on
 * belongs to the package's next launch. */
void launch_read_app(Launch *launch, const Signs *signs, gint64 next_ns);
