/* The CPUs that share a clock in the hardware, whatever `clusters` and the trim say. */
#pragma once

#include "stages/analyze/analysis.h"

typedef struct {
    int first_cpu;
    int last_cpu;
} ClockDomain;

/* ClockDomain, from CPU 0 up. The analysis keeps them. */
const GArray *analysis_clock_domains(Analysis *analysis, const Source *source);
/* "cpu4-6" or "cpu7". */
char *clock_domain_name(ClockDomain domain);
