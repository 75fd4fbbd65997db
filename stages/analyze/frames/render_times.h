/* gfxinfo's summaries and tables of stages. They time the making of frames and say nothing of when
 * frames were shown, so they give no frame rate. */
#pragma once

#include "stages/analyze/frames/streams.h"

/* Adds their table, and metrics for each process that has no stream. */
void render_times_measure(Analysis *analysis, const Streams *streams);
void render_times_present(Analysis *analysis);
