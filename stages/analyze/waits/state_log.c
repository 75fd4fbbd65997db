#include "stages/analyze/waits/state_log.h"

#include "stages/analyze/waits/sched_merge.h"

typedef struct {
    Spool *changes; /* NULL before the first */
    StateChange now;

    StateChange block; /* the newest uninterruptible sleep, which a reason can still explain */
    gint64 block_index;
    gint64 block_open_until_ns;

    gint64 early_wakeup_ns; /* the newest that its own CPU logged while it ran */
    ThreadId early_waker;
} Tracked;

typedef struct {
    StateLog *log;
    Tracked *threads;   /* by ThreadId */
    ThreadId *running;  /* by CPU */
    GArray *losses;     /* Interval: of any CPU */
    guint losses_begun; /* so far */
    gboolean has_blocks;
    gboolean has_reasons;
} Pass;

static gboolean is_block(ThreadState state) {
    return state == THREAD_STATE_IO || state == THREAD_STATE_BLOCKED;
}

G_ALWAYS_INLINE static inline void enter(Pass *pass, ThreadId id, StateChange change) {
    Tracked *thread = &pass->threads[id];
    if (!thread->changes)
        thread->changes = spools_get(pass->log->threads, id, pass->log->source->store->scratch,
                                     sizeof(StateChange));
    if (is_block(change.state)) {
        thread->block = change;
        thread->block_index = thread->changes->count;
        thread->block_open_until_ns = TIME_LIMIT_NS;
        pass->has_blocks = TRUE;
    } else if (change.state == THREAD_STATE_RUNNING) {
        thread->block_open_until_ns = MIN(thread->block_open_until_ns, change.ts_ns);
    }
    *(StateChange *)spool_append(thread->changes, change.ts_ns) = change;
    thread->now = change;
}

static StateChange lost_from(gint64 ts_ns) {
    return (StateChange){ts_ns, .cpu = -1, .state = THREAD_STATE_UNKNOWN, .entry = ENTERED_BY_LOSS};
}

/* A thread that is off the CPU may have woken or run on any CPU that lost events. */
static void apply_losses(Pass *pass, ThreadId id, gint64 until_ns) {
    const StateChange *now = &pass->threads[id].now;
    const Interval *losses = (const Interval *)pass->losses->data;
    while (pass->losses_begun < pass->losses->len && losses[pass->losses_begun].start_ns < until_ns)
        pass->losses_begun++;
    if (!pass->losses_begun || losses[pass->losses_begun - 1].end_ns <= now->ts_ns ||
        now->state == THREAD_STATE_RUNNING || now->state == THREAD_STATE_UNKNOWN)
        return;
    guint first = intervals_first_reaching(pass->losses, now->ts_ns + 1);
    gint64 lost_ns = MAX(now->ts_ns, losses[first].start_ns);
    if (lost_ns < until_ns)
        enter(pass, id, lost_from(lost_ns));
}

static void wake(Pass *pass, ThreadId id, gint64 ts_ns, ThreadId waker) {
    apply_losses(pass, id, ts_ns);
    ThreadState state = pass->threads[id].now.state;
    if (state != THREAD_STATE_RUNNING && state != THREAD_STATE_RUNNABLE) {
        enter(pass, id,
              (StateChange){ts_ns, {waker}, -1, THREAD_STATE_RUNNABLE, ENTERED_BY_WAKEUP});
    }
}

static void on_wakeup(Pass *pass, int cpu, const Wakeup *wakeup) {
    gboolean by_thread = wakeup->context != CONTEXT_INTERRUPT && wakeup->waker > THREAD_IDLE;
    pass->log->tells_interrupts |= wakeup->context != CONTEXT_UNKNOWN;
    if (wakeup->thread <= THREAD_IDLE)
        return;
    ThreadId waker = by_thread ? wakeup->waker : THREAD_UNKNOWN;
    wake(pass, wakeup->thread, wakeup->ts_ns, waker);
    if (pass->running[cpu] == wakeup->thread) {
        pass->threads[wakeup->thread].early_wakeup_ns = wakeup->ts_ns;
        pass->threads[wakeup->thread].early_waker = waker;
    }
}

static const guint8 state_after[] = {
    [TASK_STATE_UNKNOWN] = THREAD_STATE_UNKNOWN,   [TASK_RUNNABLE] = THREAD_STATE_RUNNABLE,
    [TASK_PREEMPTED] = THREAD_STATE_RUNNABLE,      [TASK_SLEEPING] = THREAD_STATE_SLEEPING,
    [TASK_UNINTERRUPTIBLE] = THREAD_STATE_BLOCKED, [TASK_IDLE] = THREAD_STATE_SLEEPING,
    [TASK_STOPPED] = THREAD_STATE_SLEEPING,        [TASK_PARKED] = THREAD_STATE_SLEEPING,
    [TASK_WAKING] = THREAD_STATE_RUNNABLE,         [TASK_DEAD] = THREAD_STATE_UNKNOWN,
};

static void leave_cpu(Pass *pass, ThreadId id, int cpu, const Switch *next) {
    const Tracked *thread = &pass->threads[id];
    /* In a forced migration, the other CPU's switch can be logged first. */
    if (thread->now.state != THREAD_STATE_RUNNING || thread->now.cpu != cpu)
        return;
    if (next->task == SWITCH_TO_UNKNOWN) {
        enter(pass, id, lost_from(next->ts_ns));
        return;
    }
    TaskState left = switch_previous_state(pass->log->source->cpus->pdata[cpu], next);
    enter(pass, id, (StateChange){next->ts_ns, .cpu = (gint16)cpu, .state = state_after[left]});
    /* Had that wake-up come first, the thread would not have gone to sleep. */
    if (thread->early_wakeup_ns == next->ts_ns)
        wake(pass, id, next->ts_ns, thread->early_waker);
}

static void on_switch(Pass *pass, int cpu, const Switch *next) {
    if (pass->running[cpu] > THREAD_IDLE)
        leave_cpu(pass, pass->running[cpu], cpu, next);
    ThreadId id = pass->running[cpu] = switch_thread(pass->log->source, next);
    if (id <= THREAD_IDLE)
        return;
    apply_losses(pass, id, next->ts_ns);
    enter(pass, id, (StateChange){next->ts_ns, .cpu = (gint16)cpu, .state = THREAD_STATE_RUNNING});
}

static void on_blocked_reason(Pass *pass, const BlockedReason *reason) {
    ThreadId id = switch_thread(pass->log->source, &(Switch){reason->ts_ns, reason->task});
    pass->has_reasons = TRUE;
    if (id <= THREAD_IDLE || reason->ts_ns > pass->threads[id].block_open_until_ns)
        return;
    Tracked *thread = &pass->threads[id];
    thread->block.state = reason->io_wait ? THREAD_STATE_IO : THREAD_STATE_BLOCKED;
    thread->block.function = reason->function;
    spool_replace(thread->changes, thread->block_index, &thread->block);
}

static void on_events(const SchedEvent *events, guint count, gpointer pass) {
    for (const SchedEvent *event = events; event != events + count; event++) {
        if (event->kind == SCHED_SWITCH)
            on_switch(pass, event->cpu, &event->next);
        else if (event->kind == SCHED_WAKEUP)
            on_wakeup(pass, event->cpu, &event->wakeup);
        else
            on_blocked_reason(pass, &event->reason);
    }
}

static GArray *losses_of_all_cpus(const Source *source) {
    GArray *losses = g_array_new(FALSE, FALSE, sizeof(Interval));
    for (guint cpu = 0; cpu < source->cpus->len; cpu++) {
        const CpuTimeline *timeline = source->cpus->pdata[cpu];
        for (guint i = 0; timeline && i < timeline->losses->len; i++)
            if (interval_length(g_array_index(timeline->losses, Interval, i)))
                g_array_append_val(losses, g_array_index(timeline->losses, Interval, i));
    }
    intervals_normalise(losses);
    return losses;
}

static void end_states(Pass *pass) {
    for (ThreadId id = 0; id < (ThreadId)pass->log->threads->len; id++) {
        const StateChange *now = &pass->threads[id].now;
        gint64 end_ns = MAX(now->ts_ns, pass->log->source->scheduling.end_ns);
        apply_losses(pass, id, end_ns);
        if (now->state != THREAD_STATE_UNKNOWN || now->entry == ENTERED_BY_LOSS)
            enter(pass, id, (StateChange){end_ns, .cpu = -1, .state = THREAD_STATE_UNKNOWN});
    }
}

static StateLog *state_log_new(const Source *source) {
    guint count = source->store->threads->len;
    StateLog *log = g_new(StateLog, 1);
    *log = (StateLog){source, spools_new()};
    g_autofree Tracked *threads = g_new(Tracked, count);
    g_autofree ThreadId *running = g_new0(ThreadId, source->cpus->len);
    g_autoptr(GArray) losses = losses_of_all_cpus(source);
    for (guint id = 0; id < count; id++)
        threads[id] = (Tracked){.now = {-TIME_LIMIT_NS, .state = THREAD_STATE_UNKNOWN},
                                .block_open_until_ns = -TIME_LIMIT_NS,
                                .early_wakeup_ns = -TIME_LIMIT_NS};
    Pass pass = {log, threads, running, losses};
    sched_merge_visit(source, on_events, &pass);
    end_states(&pass);
    log->tells_io = pass.has_reasons || !pass.has_blocks;
    return log;
}

static void state_log_free(StateLog *log) {
    g_ptr_array_unref(log->threads);
    g_free(log);
}

DEFINE_CACHE(StateLog, cached_log, state_log_free)

const StateLog *state_log_get(Analysis *analysis, const Source *source) {
    const StateLog *log = cached_log_find(analysis->cache, (CacheKey){source});
    if (log || !source || !source_has_switches(source) || !source_has_wakeups(source))
        return log;
    return cached_log_keep(analysis->cache, (CacheKey){source}, state_log_new(source));
}
