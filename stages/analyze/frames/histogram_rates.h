/* Frame rates from SurfaceFlinger's histograms, which say how long frames took but not when. */
#pragma once

#include "stages/analyze/frames/streams.h"

/* Adds the metrics of the layers that no stream has. */
void histogram_rates_measure(Analysis *analysis, const Streams *streams);
void histogram_rates_present(Analysis *analysis);
