#include "stages/parse/kernel/kernel_trace.h"

#include <math.h>

#include "base/order.h"
#include "stages/parse/kernel/binder_pairs.h"
#include "stages/store/model/unread.h"

typedef enum { MACHINE_SUSPEND, TIMEKEEPING_FREEZE, SUSPEND_ACTIONS } SuspendAction;

typedef struct {
    gint64 ts_ns;
    SuspendAction action;
    gboolean begins;
} SuspendEdge;

KernelTrace *kernel_trace_new(Source *source) {
    KernelTrace *trace = g_new0(KernelTrace, 1);
    trace->source = source;
    trace->kinds = g_ptr_array_new_with_free_func(g_free);
    trace->kind_index = g_hash_table_new(NULL, NULL);
    trace->clocks = g_hash_table_new(NULL, NULL);
    trace->suspend_edges = g_array_new(FALSE, FALSE, sizeof(SuspendEdge));
    spool_init(&trace->binder_ends, source->store->scratch, sizeof(BinderEnd));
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
    binder_add_messages(trace->source, &trace->binder_ends);
    spool_clear(&trace->binder_ends);
    for (guint i = 0; i < trace->kinds->len; i++) {
        const KernelKind *kind = trace->kinds->pdata[i];
        if (kind->unread)
            source_count_unread_of(trace->source, "ftrace", kind->name, kind->unread);
    }
    g_hash_table_unref(trace->kind_index);
    g_hash_table_unref(trace->clocks);
    g_ptr_array_unref(trace->kinds);
    g_array_unref(trace->suspend_edges);
    g_free(trace);
}

KernelKind *kernel_kind(KernelTrace *trace, Text name) {
    EventTally *tally = source_event(trace->source, name);
    KernelKind *kind = g_hash_table_lookup(trace->kind_index, tally);
    if (kind)
        return kind;
    kind = g_new(KernelKind, 1);
    *kind = (KernelKind){text_of(names_text(trace->source->store->names, tally->name)), tally};
    g_ptr_array_add(trace->kinds, kind);
    g_hash_table_insert(trace->kind_index, tally, kind);
    return kind;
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

Task *kernel_task_name(KernelTrace *trace, gint64 ts_ns, gint64 tid, Text name) {
    if (tid == 0)
        return NULL;
    Task *task = source_task(trace->source, tid);
    task_saw_name(trace->source, task, ts_ns, name);
    return task;
}

void kernel_switch(KernelTrace *trace, int cpu, gint64 ts_ns, EndState previous_state,
                   gint64 next_tid, Text next_name, gint64 next_priority) {
    cpu_timeline_switch(kernel_timeline(trace, cpu), ts_ns,
                        kernel_task_name(trace, ts_ns, next_tid, next_name), next_priority,
                        previous_state);
    kernel_note_scheduling(trace, cpu, ts_ns);
}

void kernel_suspend_resume(KernelTrace *trace, gint64 ts_ns, Text action, gboolean begins) {
    SuspendEdge edge = {ts_ns, MACHINE_SUSPEND, begins};
    if (text_equal(action, TEXT("timekeeping_freeze")))
        edge.action = TIMEKEEPING_FREEZE;
    else if (!text_equal(action, TEXT("machine_suspend")))
        return;
    g_array_append_val(trace->suspend_edges, edge);
}
