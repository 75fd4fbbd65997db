#include "stages/store/model/sched.h"

#include "stages/store/db/declared_table.h"

EndState end_state_from_letters(Source *source, Text letters) {
    if (!letters.size || names_bound(source->end_states) >= G_MAXINT16)
        return END_STATE_NONE;
    return (EndState)(-(int)names_intern(source->end_states, letters));
}

EndState end_state_from_number(Source *source, gint64 number) {
    if (number >= 0 && number <= G_MAXINT16)
        return (EndState)number;
    g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, number);
    return end_state_from_letters(source, text_of(digits));
}

const char *end_state_text(const Source *source, EndState state) {
    return state >= 0 || state == END_STATE_NONE ? NULL : names_text(source->end_states, -state);
}

CpuTimeline *source_cpu(Source *source, int cpu) {
    if ((guint)cpu >= source->cpus->len)
        g_ptr_array_set_size(source->cpus, cpu + 1);
    if (!source->cpus->pdata[cpu]) {
        CpuTimeline *timeline = g_new0(CpuTimeline, 1);
        spool_init(&timeline->switches, source->store->scratch, sizeof(Switch));
        timeline->losses = g_array_new(FALSE, FALSE, sizeof(Interval));
        source->cpus->pdata[cpu] = timeline;
    }
    return source->cpus->pdata[cpu];
}

void cpu_timeline_free(CpuTimeline *timeline) {
    if (!timeline)
        return;
    spool_clear(&timeline->switches);
    g_array_unref(timeline->losses);
    g_free(timeline);
}

void cpu_timeline_lose(CpuTimeline *timeline, Interval lost) {
    *(Switch *)spool_append(&timeline->switches, lost.start_ns) =
        (Switch){lost.start_ns, SWITCH_TO_UNKNOWN, 0, END_STATE_NONE};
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

void sched_settle(Source *source) {
    for (guint cpu = 0; cpu < source->cpus->len; cpu++) {
        CpuTimeline *timeline = source->cpus->pdata[cpu];
        if (!timeline)
            continue;
        spool_sort(&timeline->switches);
        if (timeline->losses->len && timeline->real_switches)
            end_losses_at_next_switch(timeline);
        intervals_normalise(timeline->losses);
    }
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
