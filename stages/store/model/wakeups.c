#include "stages/store/model/wakeups.h"

#include "stages/store/db/declared_table.h"
#include "stages/store/model/thread_state_query.h"

typedef struct {
    gint64 ts_ns;
    InterruptKind kind;
    gboolean enters;
} InterruptEdge;

G_STATIC_ASSERT(sizeof(LoggedWakeup) == CPU_RECORD_BYTES);
G_STATIC_ASSERT(sizeof(InterruptEdge) == CPU_RECORD_BYTES);
G_STATIC_ASSERT(sizeof(BlockedReason) == CPU_RECORD_BYTES);

void cpu_timeline_interrupt(Source *source, int cpu, gint64 ts_ns, InterruptKind kind,
                            gboolean enters) {
    *(InterruptEdge *)spool_append(&source_cpu(source, cpu)->interrupts, ts_ns) =
        (InterruptEdge){ts_ns, kind, enters};
}

void cpu_timeline_block(Source *source, int cpu, BlockedReason reason) {
    *(BlockedReason *)spool_append(&source_cpu(source, cpu)->blocked, reason.ts_ns) = reason;
}

static guint logged_kinds(const Source *source) {
    guint kinds = 0;
    for (guint cpu = 0; cpu < source->cpus->len; cpu++) {
        const CpuTimeline *timeline = source->cpus->pdata[cpu];
        kinds |= timeline ? timeline->wakeup_kinds : 0;
    }
    return kinds;
}

gboolean source_has_wakeups(const Source *source) {
    return (logged_kinds(source) & (1U << WAKEUP_BEGUN | 1U << WAKEUP_DONE)) != 0;
}

WakeupCursor wakeup_cursor(const Source *source, int cpu) {
    WakeupCursor cursor = {source, .running = {-TIME_LIMIT_NS, SWITCH_TO_UNKNOWN}};
    const CpuTimeline *timeline = source_find_cpu(source, cpu);
    if (!timeline)
        return cursor;
    cursor.kinds = logged_kinds(source);
    if (cursor.kinds & 1U << WAKEUP_BEGUN)
        cursor.kinds &= ~(1U << WAKEUP_DONE);
    if (cursor.kinds & 1U << WAKEUP_FIRST || !source_has_wakeups(source))
        cursor.kinds &= ~(1U << WAKEUP_FORK);
    cursor.logged = spool_cursor(&timeline->wakeups);
    cursor.switches = spool_cursor(&timeline->switches);
    cursor.interrupts = spool_cursor(&timeline->interrupts);
    cursor.has_interrupts = timeline->interrupts.count > 0;
    return cursor;
}

void wakeup_cursor_clear(WakeupCursor *cursor) {
    spool_cursor_clear(&cursor->logged);
    spool_cursor_clear(&cursor->switches);
    spool_cursor_clear(&cursor->interrupts);
}

/* No interrupt lasts across a switch, which mends an exit that was lost. */
static void catch_up(WakeupCursor *cursor, gint64 ts_ns) {
    for (const Switch *next; (next = spool_peek(&cursor->switches)) && next->ts_ns <= ts_ns;) {
        cursor->running = *(const Switch *)spool_next(&cursor->switches);
        cursor->open_interrupts = 0;
    }
    const InterruptEdge *edge = NULL;
    while (cursor->has_interrupts && (edge = spool_peek(&cursor->interrupts)) &&
           edge->ts_ns <= ts_ns) {
        if (!edge->enters)
            cursor->open_interrupts &= ~edge->kind;
        else if (edge->ts_ns >= cursor->running.ts_ns)
            cursor->open_interrupts |= edge->kind;
        spool_next(&cursor->interrupts);
    }
}

static ThreadId thread_at(const Source *source, gint32 task, gint64 ts_ns) {
    return switch_thread(source, &(Switch){ts_ns, task});
}

gboolean wakeup_next(WakeupCursor *cursor, Wakeup *wakeup) {
    const LoggedWakeup *logged = NULL;
    do
        logged = spool_next(&cursor->logged);
    while (logged && !(cursor->kinds & 1U << logged->kind));
    if (!logged)
        return FALSE;
    gint64 ts_ns = logged->ts_ns;
    catch_up(cursor, ts_ns);
    gint32 waker = logged->waker == WAKER_RUNNING ? cursor->running.task : logged->waker;
    *wakeup = (Wakeup){ts_ns, thread_at(cursor->source, logged->task, ts_ns),
                       thread_at(cursor->source, waker, ts_ns), logged->context};
    if (wakeup->context == CONTEXT_UNKNOWN && cursor->has_interrupts)
        wakeup->context = cursor->open_interrupts ? CONTEXT_INTERRUPT : CONTEXT_TASK;
    return TRUE;
}

static void write_wakeups(BtreeWriter *writer, gconstpointer data) {
    const Source *source = data;
    Row row;
    for (int cpu = 0; cpu < (int)source->cpus->len; cpu++) {
        g_auto(WakeupCursor) cursor = wakeup_cursor(source, cpu);
        for (Wakeup wakeup; wakeup_next(&cursor, &wakeup);) {
            row_start(&row);
            row_put_int(&row, wakeup.ts_ns);
            row_put_int(&row, cpu);
            row_put_int(&row, wakeup.thread);
            row_put_int_unless(&row, wakeup.waker, THREAD_UNKNOWN);
            if (wakeup.context == CONTEXT_UNKNOWN)
                row_put_null(&row);
            else
                row_put_int(&row, wakeup.context == CONTEXT_INTERRUPT);
            btree_writer_add(writer, &row);
        }
    }
}

static void write_blocked_reasons(BtreeWriter *writer, gconstpointer data) {
    const Source *source = data;
    Row row;
    for (guint cpu = 0; cpu < source->cpus->len; cpu++) {
        const CpuTimeline *timeline = source->cpus->pdata[cpu];
        g_auto(SpoolCursor) cursor = spool_cursor(timeline ? &timeline->blocked : NULL);
        for (const BlockedReason *reason; (reason = spool_next(&cursor));) {
            row_start(&row);
            row_put_int(&row, reason->ts_ns);
            row_put_int(&row, thread_at(source, reason->task, reason->ts_ns));
            row_put_int(&row, reason->io_wait);
            row_put_int_unless(&row, reason->function, NAME_NONE);
            btree_writer_add(writer, &row);
        }
    }
}

DECLARE_TABLE(wakeup, "ts INT, cpu INT, thread INT, waker INT, in_interrupt INT",
              .write_rows = write_wakeups);
DECLARE_TABLE(blocked_reason, "ts INT, thread INT, io_wait INT, function INT",
              .write_rows = write_blocked_reasons);
DECLARE_VIEW(thread_state, thread_state_query);
DECLARE_VIEW(thread_state_view,
             "SELECT ts, dur, state, cpu, thread.tid, thread.name AS thread, pid,"
             " process.name AS process, name.text AS function, waker.name AS waker"
             " FROM thread_state JOIN thread ON thread.id = thread_state.thread"
             " LEFT JOIN process ON process.id = thread.process"
             " LEFT JOIN name ON name.id = function"
             " LEFT JOIN thread waker ON waker.id = thread_state.waker");
