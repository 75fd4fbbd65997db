/* Takes one run from its captures to its database and reports. Runs are independent, so any
 * number can be done at once. */
#pragma once

#include "pipeline/discovery/plan.h"
#include "pipeline/run/run_reports.h"

typedef struct {
    const Config *config;
    const char *environment; /* from run_cache_environment() */
    gboolean force;          /* do it even if it was done before */
    ReportOptions reports;
} RunContext;

/* Fills in the run's entry with how it went. */
void one_run_do(PlannedRun *run, const RunContext *context);
