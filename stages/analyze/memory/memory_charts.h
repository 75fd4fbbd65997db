/* Charts of processes' memory over time. Each gives NULL when there is nothing to draw. */
#pragma once

#include "stages/analyze/analysis.h"

/* A line for each process that matches a pattern; with none, for the largest and the app. */
Chart *memory_chart_of_traced(Analysis *analysis, const Source *source, char **patterns);
/* What the memory of the app, or else of the largest process, is made of. */
Chart *memory_stack_of_traced(Analysis *analysis, const Source *source);
/* The same from the App Summary of dumpsys meminfo. */
Chart *memory_stack_of_dumps(Analysis *analysis);
