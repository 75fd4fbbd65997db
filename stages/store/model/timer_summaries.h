/* Timers that another tool has already added up, so that no slice of them is left. */
#pragma once

#include "stages/store/model/source.h"

/* What the tool did not give is NaN. */
typedef struct {
    NameId name;
    gint64 count;
    double total_ns;
    double self_ns;
    double median_ns;
    double longest_ns;
} TimerSummary;

/* A name can come more than once, as for a CPU and a GPU timer. */
void source_add_timer_summary(Source *source, const TimerSummary *summary);
/* TimerSummary, one for each name. */
GArray *source_timer_summaries(const Source *source);
