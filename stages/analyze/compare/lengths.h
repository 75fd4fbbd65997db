/* How long a compared run is, as a longer capture has more of everything that adds up. */
#pragma once

#include "stages/analyze/compare/side.h"

#define ENGINE_TICK "FEngineLoop::Tick"

/* Whether the metric grows with the length of its capture. */
gboolean grows_with_length(const Metric *metric);

/* Of the capture that the metric came from, or 0 when that is not known. */
double seconds_behind(const ComparedRun *run, const Metric *metric);
/* The engine's own count of its frames, or 0. */
double engine_ticks(const ComparedRun *run);
