/* What a run gave for one of the config's `phases`. */
#pragma once

#include "stages/store/results/metric.h"

#define PHASE_LENGTH_METRIC "trace.duration"
/* The result table of phases by key numbers, and its section in reports. */
#define PHASES_SECTION "phases"

typedef struct {
    const char *name;
    const char *trim; /* as the config gave it */
    double duration;  /* in seconds, of all its occurrences; NaN when the run lacks it */
    guint occurrences;
    GArray *metrics; /* Metric; only once loaded */
} RunPhase;

/* Its metrics are saved by themselves. */
void run_phase_save(Database *database, const RunPhase *phase);

/* An empty array of RunPhase, which owns their arrays. */
GArray *run_phases_new(void);
/* Appends them in the config's order. */
void run_phases_load(Database *database, GArray *phases, GStringChunk *texts);
/* NULL when there is none of that name. */
const RunPhase *run_phases_find(const GArray *phases, const char *name);
