/* For captures that say what each CPU ran as stretches of time, in any order, and not as switches.
 */
#pragma once

#include "stages/store/model/sched.h"

typedef struct {
    gint64 ts_ns;
    gint64 dur_ns; /* from 0; the end is a valid time too */
    gint32 task;   /* a Task's index, or one of SWITCH_TO_* */
    gint16 priority;
    guint16 tag; /* the parser's own */
} CpuRun;

typedef struct {
    Source *source;
    GPtrArray *cpus; /* Spool * of CpuRun, or NULL, by CPU number */
    Interval extent; /* a parser can widen it */
} CpuRuns;

CpuRuns *cpu_runs_new(Source *source);
void cpu_runs_free(CpuRuns *runs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CpuRuns, cpu_runs_free)

/* `cpu` is below MAX_CPUS. */
void cpu_runs_add(CpuRuns *runs, int cpu, CpuRun run);
/* Sorts the runs, and gives the source their switches and span. Time that no run covers is idle.
 * Where runs overlap, the later one has the CPU until it ends. */
void cpu_runs_schedule(CpuRuns *runs);
