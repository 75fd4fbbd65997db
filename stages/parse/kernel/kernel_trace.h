/* The state of one trace of Linux's events, whichever format carries them.
 *
 * A reader finds each event's kind, calls kernel_event() for it, and hands it to the handler of its
 * row (event_table.h) if it has one. Timestamps must pass time_is_valid(), and the `cpu` that
 * logged an event is below MAX_CPUS. */
#pragma once

#include "stages/store/model/events.h"
#include "stages/store/model/tracks.h"
#include "stages/store/model/wakeups.h"

/* The events of one name. */
typedef struct {
    Text name;
    EventTally *tally;
    gint64 unread; /* how many no handler took; the reader adds to it */
} KernelKind;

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
    GPtrArray *kinds;       /* KernelKind *, as first seen */
    GHashTable *kind_index; /* by EventTally * */
    GHashTable *clocks;     /* Track *, by NameId */
    GArray *suspend_edges;
    Spool binder_ends;           /* BinderEnd (binder_pairs.h) */
    gint64 renewed_tid;          /* the last whose life began or ended, for a reader's caches */
    EndState letter_states[128]; /* 0 until that letter is seen */
    KernelCpu cpus[MAX_CPUS];
} KernelTrace;

KernelTrace *kernel_trace_new(Source *source);
/* Also hands the source what could only be known at the end. */
void kernel_trace_close(KernelTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KernelTrace, kernel_trace_close)

/* Finds or adds the kind. It lives as long as the trace. */
KernelKind *kernel_kind(KernelTrace *trace, Text name);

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

/* From the common_flags that every event has. */
static inline CpuContext kernel_context(guint64 flags) {
    enum { HARD_IRQ = 0x08, SOFT_IRQ = 0x10 };
    return flags & (HARD_IRQ | SOFT_IRQ) ? CONTEXT_INTERRUPT : CONTEXT_TASK;
}

/* What follows is for handlers, and for Perfetto's compact events, which pass the table by. */

static inline CpuTimeline *kernel_timeline(KernelTrace *trace, int cpu) {
    KernelCpu *state = &trace->cpus[cpu];
    if (G_UNLIKELY(!state->timeline))
        state->timeline = source_cpu(trace->source, cpu);
    return state->timeline;
}

/* Switches, frequencies and idle states set the span and the number of CPUs. */
static inline void kernel_note_scheduling(KernelTrace *trace, int cpu, gint64 ts_ns) {
    interval_include(&trace->source->scheduling, ts_ns);
    trace->source->cpu_count = MAX(trace->source->cpu_count, cpu + 1);
}

/* A task's name from any scheduler event. Returns the task, or NULL for the idle one. */
Task *kernel_task_name(KernelTrace *trace, gint64 ts_ns, gint64 tid, Text name);
void kernel_switch(KernelTrace *trace, int cpu, gint64 ts_ns, EndState previous_state,
                   gint64 next_tid, Text next_name, gint64 next_priority);
void kernel_suspend_resume(KernelTrace *trace, gint64 ts_ns, Text action, gboolean begins);
