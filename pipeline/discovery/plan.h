/* The runs that a job will do. */
#pragma once

#include "pipeline/config/config.h"
#include "pipeline/discovery/planned_run.h"
#include "pipeline/discovery/walk.h"

typedef struct {
    GPtrArray *runs; /* PlannedRun *, in natural order of their names, which are all different */
    Walk *walk;      /* has what was skipped */
} Plan;

/* `labels` are those of --label, and `only` a glob over run names; both can be NULL. */
Plan *plan_new(const Config *config, char **labels, const char *only, GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Reads all of the run's captures into the store, with an issue for each that cannot be. */
void planned_run_parse(const PlannedRun *run, Store *store, const ParseOptions *options);
