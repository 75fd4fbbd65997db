/* An estimate of each process's energy: what a CPU rail used between two readings is shared out by
 * the cycles that ran on its CPUs meanwhile. */
#pragma once

#include "stages/analyze/cpu/domains.h"
#include "stages/analyze/cpu/usage.h"
#include "stages/analyze/energy/rails.h"

/* How well cycles explain a rail. The cost of a cycle is fitted to the first half of its readings,
 * and then predicts each of the second half. Errors are in % of what that half used. */
typedef struct {
    const EnergyUse *rail;
    ClockDomain cpus;
    double mj_per_gcycle;
    double total_error;
    double step_error; /* the sum of each reading's, without sign */
    double flat_error; /* the same for a guess that knows only the first half's mean power */
} RailFit;

typedef struct {
    const Usage *usage;
    double *process_mj; /* by Consumer.rank */
    GPtrArray *ranked;  /* Consumer *: the processes that used some, the most first */
    double coverage;
    GArray *fits; /* RailFit */
} Estimate;

/* NULL unless one trace has switches, frequencies and rails that match its clusters. The running
 * phase keeps it. */
const Estimate *estimate_get(Analysis *analysis, const Rails *rails);
