/* Works out who ran in each stretch of the span (stages/store/results/who_ran.h). */
#pragma once

#include "stages/analyze/cpu/usage.h"

/* For a module's `present`. `chart` names the chart that it goes with. */
void busiest_save(Analysis *analysis, const Usage *usage, const char *chart);
