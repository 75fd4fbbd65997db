/* Does runs in parallel, and shows how far they are. */
#pragma once

#include "pipeline/config/config.h"

typedef struct {
    int jobs; /* 0: one for each core */
    gboolean force;
    gboolean quiet;
} ScheduleOptions;

/* `runs` are PlannedRun *. A terminal gets a progress bar, and a log a line for each run. */
void schedule_runs(const GPtrArray *runs, const Config *config, const ScheduleOptions *options);
