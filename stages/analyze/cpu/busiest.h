/* Works out who ran in each stretch of the span (stages/store/results/who_ran.h). */
#pragma once

#include "stages/analyze/cpu/usage.h"

/* An array of WhoRan. `chart` names the chart that it goes with. It only reads the usage and the
 * events, so it can run beside other work. */
GArray *busiest_find(const Usage *usage, const char *chart);
