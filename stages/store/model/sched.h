/* What ran on each CPU. */
#pragma once

#include "stages/store/model/tasks.h"

/* How a task left its CPU, as the capture gives it: the kernel's number, or letters. */
typedef gint16 EndState;
enum { END_STATE_NONE = G_MININT16 };

EndState end_state_from_number(Source *source, gint64 number);
EndState end_state_from_letters(Source *source, Text letters);
/* NULL for END_STATE_NONE, and for a state from 0 up, which is its own number. */
const char *end_state_text(const Source *source, EndState state);

enum { SWITCH_TO_UNKNOWN = -2, SWITCH_TO_IDLE = -1 };

typedef struct {
    gint64 ts_ns;
    gint32 task; /* a Task's index, or one of SWITCH_TO_* */
    gint16 priority;
    EndState previous_state;
} Switch;

typedef struct {
    Spool switches;       /* Switch; in time order once the input is closed */
    gint64 real_switches; /* those that are not SWITCH_TO_UNKNOWN */
    GArray *losses; /* Interval: from the last event before a loss to the first switch after it */
} CpuTimeline;

/* Finds or adds the timeline. `cpu` is below MAX_CPUS. */
CpuTimeline *source_cpu(Source *source, int cpu);

/* `next` is NULL for the idle task. The parser widens Source.scheduling and .cpu_count. */
static inline void cpu_timeline_switch(CpuTimeline *timeline, gint64 ts_ns, const Task *next,
                                       gint64 priority, EndState previous_state) {
    Switch *record = spool_append(&timeline->switches, ts_ns);
    record->task = next ? next->index : SWITCH_TO_IDLE;
    record->priority = (gint16)CLAMP(priority, G_MININT16, G_MAXINT16);
    record->previous_state = previous_state;
    timeline->real_switches++;
}

/* Events were lost after `lost.start_ns`, and arrive again from `lost.end_ns`. What ran is unknown
 * from the start to the next switch. */
void cpu_timeline_lose(CpuTimeline *timeline, Interval lost);

/* NULL for a CPU with no switch and no loss. */
const CpuTimeline *source_find_cpu(const Source *source, int cpu);
gboolean source_has_switches(const Source *source);

static inline ThreadId switch_thread(const Source *source, const Switch *record) {
    if (record->task < 0)
        return record->task == SWITCH_TO_IDLE ? THREAD_IDLE : THREAD_UNKNOWN;
    return task_thread_at(source->tasks->all->pdata[record->task], record->ts_ns);
}

/* For source.c. */
void sched_settle(Source *source);
void cpu_timeline_free(CpuTimeline *timeline);
