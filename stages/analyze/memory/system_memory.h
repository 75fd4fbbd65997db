/* The memory of the whole device: what is left, stalls for it, and the kills that free it. */
#pragma once

#include "stages/analyze/analysis.h"

/* Adds memory.available, memory.pressure and memory.kills. The source has memory data. */
void system_memory_measure(Analysis *analysis, const Source *source);
/* Adds the table of kills, and the chart of available memory. */
void system_memory_present(Analysis *analysis, const Source *source);
