#include "stages/parse/kernel/kernel_trace.h"

#include <math.h>

#include "base/order.h"
#include "stages/parse/damage.h"

typedef enum { MACHINE_SUSPEND, TIMEKEEPING_FREEZE, SUSPEND_ACTIONS } SuspendAction;

typedef struct {
    gint64 ts_ns;
    SuspendAction action;
    gboolean begins;
} SuspendEdge;

KernelTrace *kernel_trace_new(Source *source) {
    KernelTrace *trace = g_new0(KernelTrace, 1);
    trace->source = source;
    trace->suspend_edges = g_array_new(FALSE, FALSE, sizeof(SuspendEdge));
    return trace;
}

/* The two ends can be logged by different CPUs, and so arrive out of order. */
static void pair_suspends(KernelTrace *trace) {
    g_array_sort(trace->suspend_edges, order_leading_int64);
    const SuspendEdge *open[SUSPEND_ACTIONS] = {NULL};
    for (guint i = 0; i < trace->suspend_edges->len; i++) {
        const SuspendEdge *edge = &g_array_index(trace->suspend_edges, SuspendEdge, i);
        if (!edge->begins && open[edge->action])
            source_add_suspend(trace->source, (Interval){open[edge->action]->ts_ns, edge->ts_ns});
        open[edge->action] = edge->begins ? edge : NULL;
    }
}

void kernel_trace_close(KernelTrace *trace) {
    if (!trace)
        return;
    for (int cpu = 0; cpu < MAX_CPUS; cpu++)
        if (trace->cpus[cpu].losing)
            kernel_end_loss(trace, cpu, TIME_LIMIT_NS);
    pair_suspends(trace);
    g_array_unref(trace->suspend_edges);
    g_free(trace);
}

void kernel_lost_events(KernelTrace *trace, int cpu) {
    trace->cpus[cpu].losing = TRUE;
}

void kernel_end_loss(KernelTrace *trace, int cpu, gint64 ts_ns) {
    KernelCpu *state = &trace->cpus[cpu];
    gint64 start_ns = state->has_event ? state->last_event_ns : -TIME_LIMIT_NS;
    state->losing = FALSE;
    cpu_timeline_lose(source_cpu(trace->source, cpu), (Interval){start_ns, MAX(start_ns, ts_ns)});
    if (state->idle && state->has_event)
        track_add(state->idle, start_ns, NAN);
}

/* These are the three events that set the span and the number of CPUs. */
static void note_scheduling(Source *source, int cpu, gint64 ts_ns) {
    interval_include(&source->scheduling, ts_ns);
    source->cpu_count = MAX(source->cpu_count, cpu + 1);
}

static Task *named_task(KernelTrace *trace, gint64 ts_ns, gint64 tid, Text name) {
    if (tid == 0)
        return NULL;
    Task *task = source_task(trace->source, tid);
    task_saw_name(trace->source, task, ts_ns, name);
    return task;
}

void kernel_task_name(KernelTrace *trace, gint64 ts_ns, gint64 tid, Text name) {
    named_task(trace, ts_ns, tid, name);
}

void kernel_switch(KernelTrace *trace, int cpu, gint64 ts_ns, EndState previous_state,
                   gint64 next_tid, Text next_name, gint64 next_priority) {
    KernelCpu *state = &trace->cpus[cpu];
    if (G_UNLIKELY(!state->timeline))
        state->timeline = source_cpu(trace->source, cpu);
    cpu_timeline_switch(state->timeline, ts_ns, named_task(trace, ts_ns, next_tid, next_name),
                        next_priority, previous_state);
    note_scheduling(trace->source, cpu, ts_ns);
}

void kernel_new_task(KernelTrace *trace, gint64 ts_ns, gint64 parent_tid, gint64 tid, Text name,
                     guint64 clone_flags) {
    enum { CLONE_AS_THREAD = 0x10000 };
    if (tid == 0)
        return;
    const Task *sibling =
        clone_flags & CLONE_AS_THREAD ? source_task(trace->source, parent_tid) : NULL;
    task_saw_birth(source_task(trace->source, tid), ts_ns, sibling);
    named_task(trace, ts_ns, tid, name);
}

void kernel_free_task(KernelTrace *trace, gint64 ts_ns, gint64 tid) {
    if (tid != 0)
        task_saw_death(source_task(trace->source, tid), ts_ns);
}

/* For a `cpu_id` that no CPU here has. Returns whether it is reported already. */
static gboolean refuse_cpu(KernelTrace *trace, gint64 ts_ns, gint64 cpu_id) {
    if (cpu_id >= MAX_CPUS)
        damage_past_cpu_limit(trace->source, "ns", ts_ns);
    return cpu_id >= MAX_CPUS;
}

static gboolean is_frequency(gint64 freq_khz) {
    return freq_khz >= 0 && freq_khz <= G_MAXUINT32;
}

static void add_state(KernelTrace *trace, Track **track, TrackKind kind, int cpu, gint64 ts_ns,
                      double value) {
    if (G_UNLIKELY(!*track))
        *track = source_cpu_track(trace->source, kind, cpu);
    track_add(*track, ts_ns, value);
    note_scheduling(trace->source, cpu, ts_ns);
}

gboolean kernel_cpu_frequency(KernelTrace *trace, gint64 ts_ns, gint64 cpu_id, gint64 freq_khz) {
    if ((guint64)cpu_id >= MAX_CPUS)
        return refuse_cpu(trace, ts_ns, cpu_id);
    if (!is_frequency(freq_khz))
        return FALSE;
    /* Some kernels report an offline CPU as 0 kHz, which is no frequency. */
    add_state(trace, &trace->cpus[cpu_id].frequency, TRACK_CPU_FREQ, (int)cpu_id, ts_ns,
              freq_khz ? (double)freq_khz : NAN);
    return TRUE;
}

gboolean kernel_cpu_frequency_limits(KernelTrace *trace, gint64 ts_ns, gint64 cpu_id,
                                     gint64 min_khz, gint64 max_khz) {
    if ((guint64)cpu_id >= MAX_CPUS)
        return refuse_cpu(trace, ts_ns, cpu_id);
    if (!is_frequency(min_khz) || !is_frequency(max_khz))
        return FALSE;
    Source *source = trace->source;
    track_add(source_cpu_track(source, TRACK_CPU_FREQ_MIN, (int)cpu_id), ts_ns, (double)min_khz);
    track_add(source_cpu_track(source, TRACK_CPU_FREQ_MAX, (int)cpu_id), ts_ns, (double)max_khz);
    return TRUE;
}

gboolean kernel_cpu_idle(KernelTrace *trace, gint64 ts_ns, gint64 cpu_id, gint64 state) {
    enum { DEEPEST_STATE = 255 };
    gboolean leaves = state == G_MAXUINT32 || state == -1;
    if ((guint64)cpu_id >= MAX_CPUS)
        return refuse_cpu(trace, ts_ns, cpu_id);
    if (!leaves && (state < 0 || state > DEEPEST_STATE))
        return FALSE;
    add_state(trace, &trace->cpus[cpu_id].idle, TRACK_CPU_IDLE, (int)cpu_id, ts_ns,
              leaves ? CPU_ACTIVE : (double)state);
    return TRUE;
}

void kernel_suspend_resume(KernelTrace *trace, gint64 ts_ns, Text action, gboolean begins) {
    SuspendEdge edge = {ts_ns, MACHINE_SUSPEND, begins};
    if (text_equal(action, TEXT("timekeeping_freeze")))
        edge.action = TIMEKEEPING_FREEZE;
    else if (!text_equal(action, TEXT("machine_suspend")))
        return;
    g_array_append_val(trace->suspend_edges, edge);
}
