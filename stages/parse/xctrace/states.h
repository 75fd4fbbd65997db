/* Turns the rows of cpu-state and thread-state into what each CPU ran. */
#pragma once

#include "stages/parse/xctrace/actors.h"
#include "stages/store/model/cpu_runs.h"

typedef struct {
    Interval time;
    const char *state; /* interned */
    gint64 cpu;        /* this and the next: -1 when the row has none */
    gint64 priority;
    const Actor *thread; /* can be NULL */
} StateRow;

typedef struct {
    const Actors *actors;
    CpuRuns *cores;
    CpuRuns *threads;
    GArray *totals;
    gint64 placed_from_ns; /* the end of what was running, on no named core, at the start */
    gint64 unplaced_ns;    /* the time of later such rows */
} States;

States states_start(const Actors *actors);
void states_clear(States *states);

void states_add_core(States *states, const StateRow *row);
void states_add_thread(States *states, const StateRow *row);
/* Gives the source its switches: from cpu-state, else from thread-state unless another
 * export of the run already has them. */
void states_finish(States *states);
