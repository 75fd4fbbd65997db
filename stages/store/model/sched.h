/* What ran on each CPU. */
#pragma once

#include "stages/store/model/task_state.h"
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

enum { CPU_RECORD_BYTES = sizeof(Switch) }; /* of every spool in a CpuTimeline */

typedef enum { PREVIOUS_UNTOLD, PREVIOUS_IDLE, PREVIOUS_BUSY } PreviousTask;

typedef struct {
    EndState given;
    TaskState state;
} DecodedState;

/* What one CPU logged. Each spool is in time order once the input is closed. */
typedef struct {
    Spool switches;       /* Switch */
    gint64 real_switches; /* those that are not SWITCH_TO_UNKNOWN */
    GArray *losses; /* Interval: from the last event before a loss to the first switch after it */
    gboolean starts_lost; /* events were lost before its first */

    /* What the earliest switch that tells says of the task before it. */
    gint64 told_ns;
    PreviousTask told;
    /* Once the input is closed: some task ran up to here, though the CPU counts as idle before its
     * first switch. -TIME_LIMIT_NS when there is no sign of that. */
    gint64 busy_until_ns;

    Spool wakeups; /* these three are wakeups.h's */
    Spool interrupts;
    Spool blocked;
    guint wakeup_kinds; /* a bit for each WakeupKind that it logged */

    guint64 seen_states[(G_MAXUINT16 + 1) / 64]; /* a bit for each EndState */
    GArray *states; /* DecodedState, in the order of those bits, once the input is closed */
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
    timeline->seen_states[(guint16)previous_state / 64] |= G_GUINT64_CONSTANT(1)
                                                           << (guint16)previous_state % 64;
}

/* For a switch that names the task that it ends. */
static inline void cpu_timeline_leave(CpuTimeline *timeline, gint64 ts_ns, PreviousTask previous) {
    if (G_UNLIKELY(ts_ns < timeline->told_ns)) {
        timeline->told_ns = ts_ns;
        timeline->told = previous;
    }
}

/* Events were lost after `lost.start_ns`, and arrive again from `lost.end_ns`. What ran is unknown
 * from the start to the next switch. The start is -TIME_LIMIT_NS before the first event. */
void cpu_timeline_lose(CpuTimeline *timeline, Interval lost);

/* NULL for a CPU that logged none of these. */
const CpuTimeline *source_find_cpu(const Source *source, int cpu);
gboolean source_has_switches(const Source *source);

static inline ThreadId switch_thread(const Source *source, const Switch *record) {
    if (record->task < 0)
        return record->task == SWITCH_TO_IDLE ? THREAD_IDLE : THREAD_UNKNOWN;
    return task_thread_at(source->tasks->all->pdata[record->task], record->ts_ns);
}

/* Once the input is closed: the state in which this switch left the task before it. */
TaskState switch_previous_state(const CpuTimeline *timeline, const Switch *record);

/* For sched.c. */
void end_states_settle(Source *source);
/* For intake.c. */
void sched_sort(Source *source);
void sched_settle(Source *source);
void cpu_timeline_free(CpuTimeline *timeline);
