/* The highest frequency that each clock was allowed, which heat or a power saver lowers. */
#pragma once

#include "stages/analyze/cpu/domains.h"
#include "stages/analyze/time/steps.h"

typedef struct {
    ClockDomain cpus;
    const Track *track; /* NULL when the limit never changed */
    double top_khz;
    gboolean top_is_seen; /* there is no frequency table, so the top is the highest in the trace */
    gboolean starts_free; /* the clock reached its top before the first event */
} FreqLimit;

typedef struct {
    const Source *source;
    GArray *limits; /* FreqLimit */
} FreqLimits;

/* NULL when no source recorded limits. The analysis keeps them. */
const FreqLimits *freq_limits_get(Analysis *analysis);

Steps freq_limit_steps(const Span *span, const FreqLimit *limit);
/* The limit at the current of those steps; NaN where it is not known. */
static inline double freq_limit_khz(const FreqLimit *limit, const Steps *steps) {
    gboolean early = !limit->track || steps->time.end_ns <= limit->track->samples.extent.start_ns;
    return early && limit->starts_free ? limit->top_khz : steps->value;
}
