#include "stages/store/model/sched.h"

#include "stages/store/db/declared_table.h"

CpuTimeline *source_cpu(Source *source, int cpu) {
    if ((guint)cpu >= source->cpus->len)
        g_ptr_array_set_size(source->cpus, cpu + 1);
    if (!source->cpus->pdata[cpu]) {
        CpuTimeline *timeline = g_new0(CpuTimeline, 1);
        spool_init(&timeline->switches, source->store->scratch, sizeof(Switch));
        spool_init(&timeline->wakeups, source->store->scratch, CPU_RECORD_BYTES);
        spool_init(&timeline->interrupts, source->store->scratch, CPU_RECORD_BYTES);
        spool_init(&timeline->blocked, source->store->scratch, CPU_RECORD_BYTES);
        timeline->told_ns = TIME_LIMIT_NS;
        timeline->busy_until_ns = -TIME_LIMIT_NS;
        timeline->states = g_array_new(FALSE, FALSE, sizeof(DecodedState));
        timeline->losses = g_array_new(FALSE, FALSE, sizeof(Interval));
        source->cpus->pdata[cpu] = timeline;
    }
    return source->cpus->pdata[cpu];
}

void cpu_timeline_free(CpuTimeline *timeline) {
    if (!timeline)
        return;
    spool_clear(&timeline->switches);
    spool_clear(&timeline->wakeups);
    spool_clear(&timeline->interrupts);
    spool_clear(&timeline->blocked);
    g_array_unref(timeline->states);
    g_array_unref(timeline->losses);
    g_free(timeline);
}

static void switch_to_unknown(CpuTimeline *timeline, gint64 ts_ns) {
    *(Switch *)spool_append(&timeline->switches, ts_ns) =
        (Switch){ts_ns, SWITCH_TO_UNKNOWN, 0, END_STATE_NONE};
}

void cpu_timeline_lose(CpuTimeline *timeline, Interval lost) {
    if (lost.start_ns == -TIME_LIMIT_NS)
        timeline->starts_lost = TRUE;
    else
        switch_to_unknown(timeline, lost.start_ns);
    g_array_append_val(timeline->losses, lost);
}

const CpuTimeline *source_find_cpu(const Source *source, int cpu) {
    return (guint)cpu < source->cpus->len ? source->cpus->pdata[cpu] : NULL;
}

gboolean source_has_switches(const Source *source) {
    for (guint cpu = 0; cpu < source->cpus->len; cpu++) {
        const CpuTimeline *timeline = source->cpus->pdata[cpu];
        if (timeline && timeline->real_switches)
            return TRUE;
    }
    return FALSE;
}

static void end_losses_at_next_switch(CpuTimeline *timeline) {
    g_array_set_size(timeline->losses, 0);
    Interval before_all = {-TIME_LIMIT_NS, timeline->switches.extent.start_ns};
    if (timeline->starts_lost)
        g_array_append_val(timeline->losses, before_all);
    g_auto(SpoolCursor) cursor = spool_cursor(&timeline->switches);
    const Switch *record = NULL;
    while ((record = spool_next(&cursor))) {
        if (record->task != SWITCH_TO_UNKNOWN)
            continue;
        Interval lost = {record->ts_ns, TIME_LIMIT_NS};
        const Switch *next = spool_peek(&cursor);
        if (next)
            lost.end_ns = next->ts_ns;
        g_array_append_val(timeline->losses, lost);
    }
}

static void find_busy_start(CpuTimeline *timeline) {
    g_auto(SpoolCursor) cursor = spool_cursor(&timeline->switches);
    const Switch *first = spool_peek(&cursor);
    if (!first || first->task == SWITCH_TO_UNKNOWN || timeline->starts_lost)
        return;
    /* A compact switch names no previous task, but the idle task never sleeps. */
    TaskState state = switch_previous_state(timeline, first);
    if (timeline->told_ns == first->ts_ns
            ? timeline->told == PREVIOUS_BUSY
            : state != TASK_STATE_UNKNOWN && state != TASK_RUNNABLE && state != TASK_PREEMPTED)
        timeline->busy_until_ns = first->ts_ns;
}

static void sort_cpu(const Source *source, CpuTimeline *timeline) {
    if (timeline->starts_lost && source->scheduling.start_ns < timeline->switches.extent.start_ns)
        switch_to_unknown(timeline, source->scheduling.start_ns);
    spool_sort(&timeline->switches);
    spool_sort(&timeline->wakeups);
    spool_sort(&timeline->interrupts);
    spool_sort(&timeline->blocked);
    if (timeline->losses->len && timeline->real_switches)
        end_losses_at_next_switch(timeline);
    intervals_normalise(timeline->losses);
}

void sched_sort(Source *source) {
    for (guint cpu = 0; cpu < source->cpus->len; cpu++)
        if (source->cpus->pdata[cpu])
            sort_cpu(source, source->cpus->pdata[cpu]);
}

void sched_settle(Source *source) {
    end_states_settle(source);
    for (guint cpu = 0; cpu < source->cpus->len; cpu++)
        if (source->cpus->pdata[cpu])
            find_busy_start(source->cpus->pdata[cpu]);
    source->extent = interval_hull(source->extent, source->scheduling);
}

static void write_cpu(BtreeWriter *writer, const Source *source, int cpu) {
    const CpuTimeline *timeline = source_find_cpu(source, cpu);
    g_auto(SpoolCursor) cursor = spool_cursor(timeline ? &timeline->switches : NULL);
    Row row;
    for (const Switch *found; (found = spool_next(&cursor));) {
        Switch start = *found;
        const Switch *end = spool_peek(&cursor);
        gint64 end_ns = end ? end->ts_ns : MAX(start.ts_ns, source->scheduling.end_ns);
        EndState end_state = end ? end->previous_state : END_STATE_NONE;
        row_start(&row);
        row_put_int(&row, source->id);
        row_put_int(&row, cpu);
        row_put_int(&row, start.ts_ns);
        row_put_int(&row, end_ns - start.ts_ns);
        row_put_int_unless(&row, switch_thread(source, &start), THREAD_UNKNOWN);
        row_put_int(&row, start.priority);
        if (end_state >= 0)
            row_put_int(&row, end_state);
        else
            row_put_text(&row, end_state_text(source, end_state));
        btree_writer_add(writer, &row);
    }
}

static void write_sched(BtreeWriter *writer, gconstpointer data) {
    const Source *source = data;
    for (guint cpu = 0; cpu < source->cpus->len; cpu++)
        write_cpu(writer, source, (int)cpu);
}

DECLARE_TABLE(sched, "source INT, cpu INT, ts INT, dur INT, thread INT, priority INT, end_state",
              .write_rows = write_sched);
DECLARE_VIEW(sched_view,
             "SELECT ts, dur, cpu, tid, thread.name AS thread, pid, process.name AS process,"
             " priority, end_state FROM sched JOIN thread ON thread.id = sched.thread"
             " LEFT JOIN process ON process.id = thread.process");
