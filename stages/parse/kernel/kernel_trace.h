/* What Linux's trace events mean, whichever format carried them.
 *
 * Call kernel_event() for every event, then the function for its kind if there is one. Those that
 * return FALSE refused a value that cannot be right, which the caller counts as damage.
 * Timestamps must pass time_is_valid(), and the `cpu` that logged an event is below MAX_CPUS. */
#pragma once

#include "stages/store/model/events.h"
#include "stages/store/model/sched.h"
#include "stages/store/model/tracks.h"

typedef struct {
    gint64 last_event_ns;
    gboolean has_event;
    gboolean losing; /* events were lost, and none has come since */
    CpuTimeline *timeline;
    Track *frequency;
    Track *idle;
} KernelCpu;

typedef struct {
    Source *source;
    GArray *suspend_edges;
    KernelCpu cpus[MAX_CPUS];
} KernelTrace;

KernelTrace *kernel_trace_new(Source *source);
/* Also hands the source what could only be known at the end. */
void kernel_trace_close(KernelTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KernelTrace, kernel_trace_close)

/* Events were lost on `cpu` between its last event and its next. The caller reports the issue. */
void kernel_lost_events(KernelTrace *trace, int cpu);
void kernel_end_loss(KernelTrace *trace, int cpu, gint64 ts_ns);

static inline void kernel_event(KernelTrace *trace, EventTally *tally, int cpu, gint64 ts_ns) {
    KernelCpu *state = &trace->cpus[cpu];
    if (G_UNLIKELY(state->losing))
        kernel_end_loss(trace, cpu, ts_ns);
    state->last_event_ns = MAX(state->last_event_ns, ts_ns);
    state->has_event = TRUE;
    event_tally_add(tally, ts_ns);
}

/* A task's name from any scheduler event, such as a switch's prev_comm or a rename. */
void kernel_task_name(KernelTrace *trace, gint64 ts_ns, gint64 tid, Text name);
void kernel_switch(KernelTrace *trace, int cpu, gint64 ts_ns, EndState previous_state,
                   gint64 next_tid, Text next_name, gint64 next_priority);
void kernel_new_task(KernelTrace *trace, gint64 ts_ns, gint64 parent_tid, gint64 tid, Text name,
                     guint64 clone_flags);
/* sched_process_free: the tid can be used again. */
void kernel_free_task(KernelTrace *trace, gint64 ts_ns, gint64 tid);

/* `cpu_id` is the event's field, not the CPU that logged it. */
gboolean kernel_cpu_frequency(KernelTrace *trace, gint64 ts_ns, gint64 cpu_id, gint64 freq_khz);
gboolean kernel_cpu_frequency_limits(KernelTrace *trace, gint64 ts_ns, gint64 cpu_id,
                                     gint64 min_khz, gint64 max_khz);
gboolean kernel_cpu_idle(KernelTrace *trace, gint64 ts_ns, gint64 cpu_id, gint64 state);
void kernel_suspend_resume(KernelTrace *trace, gint64 ts_ns, Text action, gboolean begins);
