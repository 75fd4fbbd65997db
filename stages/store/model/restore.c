#include "stages/store/model/restore.h"

#include "stages/store/model/binder.h"
#include "stages/store/model/intake.h"
#include "stages/store/model/slices.h"
#include "stages/store/model/tracks.h"
#include "stages/store/model/wakeups.h"

/* Each saved thread becomes a task whose tid is the thread's id, so lifetimes stay apart. */
typedef struct {
    Database *saved;
    Source *source;
    gint64 saved_id;
} Restoring;

/* The file may have been edited: rows with a CPU or a time that no capture gives are left out. */
#define VALID_CPU " cpu BETWEEN 0 AND 1023"
#define VALID_TIME " ts BETWEEN -2e18 AND 2e18"
#define VALID_STRETCH VALID_TIME " AND ifnull(dur, 0) BETWEEN 0 AND 2e18"
#define OF_SOURCE " thread IN (SELECT id FROM thread WHERE source = ?)"
G_STATIC_ASSERT(MAX_CPUS == 1024);

static gint64 int_at(Query *row, int column) {
    return sqlite3_column_int64(row, column);
}

static gboolean is_null(Query *row, int column) {
    return sqlite3_column_type(row, column) == SQLITE_NULL;
}

static NameId name_at(Store *store, Query *row, int column) {
    const char *text = query_text(row, column);
    return text ? names_intern(store->names, text_of(text)) : NAME_NONE;
}

static Task *task_at(const Restoring *restoring, Query *row, int column) {
    return int_at(row, column) ? source_task(restoring->source, int_at(row, column)) : NULL;
}

static void restore_switches(const Restoring *restoring) {
    Source *source = restoring->source;
    g_autoptr(Query) row = database_query(
        restoring->saved,
        "SELECT cpu, ts, dur, thread, CASE state WHEN 'runnable' THEN 'R' WHEN 'preempted' THEN 'R'"
        " WHEN 'waking' THEN 'R' WHEN 'uninterruptible' THEN 'D' WHEN 'dead' THEN 'X'"
        " ELSE iif(state IS NULL, '', 'S') END FROM sched LEFT JOIN end_state USING (source, "
        "end_state)"
        " WHERE source = ? AND" VALID_CPU " AND" VALID_STRETCH " ORDER BY sched.rowid",
        restoring->saved_id);
    int previous_cpu = -1;
    EndState left = END_STATE_NONE;
    while (database_next(restoring->saved, row)) {
        int cpu = (int)int_at(row, 0);
        CpuTimeline *timeline = source_cpu(source, cpu);
        Interval time = {int_at(row, 1), int_at(row, 1) + int_at(row, 2)};
        if (is_null(row, 3))
            cpu_timeline_lose(timeline, time);
        else
            cpu_timeline_switch(timeline, time.start_ns, task_at(restoring, row, 3), 0,
                                cpu == previous_cpu ? left : END_STATE_NONE);
        previous_cpu = cpu;
        left = end_state_from_letters(source, text_of(query_text(row, 4)));
    }
    if (previous_cpu >= 0)
        source->scheduling = source->extent;
    source->cpu_count = MAX(source->cpu_count, (int)source->cpus->len);
}

static void restore_wakeups(const Restoring *restoring) {
    g_autoptr(Query) row = database_query(restoring->saved,
                                          "SELECT cpu, ts, thread, waker, in_interrupt FROM wakeup"
                                          " WHERE" OF_SOURCE " AND" VALID_CPU " AND" VALID_TIME,
                                          restoring->saved_id);
    while (database_next(restoring->saved, row)) {
        const Task *woken = task_at(restoring, row, 2);
        const Task *waker = task_at(restoring, row, 3);
        CpuContext known = int_at(row, 4) ? CONTEXT_INTERRUPT : CONTEXT_TASK;
        if (woken)
            cpu_timeline_wake(source_cpu(restoring->source, (int)int_at(row, 0)), int_at(row, 1),
                              WAKEUP_BEGUN, woken, waker ? waker->index : SWITCH_TO_IDLE,
                              is_null(row, 4) ? CONTEXT_UNKNOWN : known);
    }
}

static void restore_blocked_reasons(const Restoring *restoring) {
    g_autoptr(Query) row =
        database_query(restoring->saved,
                       "SELECT ts, thread, text, io_wait FROM blocked_reason"
                       " LEFT JOIN name ON name.id = function WHERE" OF_SOURCE " AND" VALID_TIME,
                       restoring->saved_id);
    while (database_next(restoring->saved, row)) {
        const Task *task = task_at(restoring, row, 1);
        if (task)
            cpu_timeline_block(restoring->source, 0,
                               (BlockedReason){int_at(row, 0), task->index,
                                               name_at(restoring->source->store, row, 2),
                                               int_at(row, 3) != 0});
    }
}

static void restore_binder(const Restoring *restoring) {
    g_autoptr(Query) row =
        database_query(restoring->saved,
                       "SELECT ts, dur, sender, receiver, kind FROM binder_message"
                       " WHERE source = ? AND" VALID_STRETCH,
                       restoring->saved_id);
    while (database_next(restoring->saved, row))
        source_add_event(restoring->source, &binder_message_events,
                         &(BinderMessage){int_at(row, 0), query_double(row, 1),
                                          task_at(restoring, row, 2), task_at(restoring, row, 3),
                                          (int)int_at(row, 4)});
}

static void restore_frequencies(const Restoring *restoring) {
    g_autoptr(Query) row = database_query(
        restoring->saved,
        "SELECT kind = 'cpu_freq', cpu, ts, value FROM counter CROSS JOIN track ON id = track"
        " WHERE source = ? AND kind IN ('cpu_freq', 'cpu_freq_poll') AND" VALID_CPU
        " AND" VALID_TIME,
        restoring->saved_id);
    while (database_next(restoring->saved, row))
        track_add(source_cpu_track(restoring->source,
                                   int_at(row, 0) ? TRACK_CPU_FREQ : TRACK_CPU_FREQ_POLL,
                                   (int)int_at(row, 1)),
                  int_at(row, 2), query_double(row, 3));
}

static void restore_slices(const Restoring *restoring) {
    Source *source = restoring->source;
    g_autoptr(Query) row = database_query(
        restoring->saved,
        "SELECT thread, kind = 'thread' AND t.name IS NULL, ts, ifnull(dur, -1), text, depth"
        " FROM slice_row s CROSS JOIN slice_track t ON t.id = track"
        " CROSS JOIN name ON name.id = s.name WHERE source = ? AND thread > 0"
        " AND depth BETWEEN -1 AND 4095 AND" VALID_STRETCH,
        restoring->saved_id);
    while (database_next(restoring->saved, row)) {
        const Task *task = task_at(restoring, row, 0);
        gboolean is_own = int_at(row, 1) != 0;
        if (task)
            slice_track_add(
                source, is_own ? task_slice_track(source, task) : task_process_track(source, task),
                (Slice){int_at(row, 2), int_at(row, 3), name_at(source->store, row, 4),
                        (gint16)(is_own ? int_at(row, 5) : DEPTH_ASYNC)});
    }
}

static void restore_suspends(const Restoring *restoring) {
    g_autoptr(Query) row = database_query(
        restoring->saved, "SELECT ts, ts + dur FROM suspend WHERE source = ? AND" VALID_STRETCH,
        restoring->saved_id);
    while (database_next(restoring->saved, row))
        source_add_suspend(restoring->source, (Interval){int_at(row, 0), int_at(row, 1)});
}

/* Once the input is closed. */
static void name_threads(const Restoring *restoring) {
    Store *store = restoring->source->store;
    g_autoptr(Query) row = database_query(
        restoring->saved,
        "SELECT t.id, tid, ifnull(t.name, ''), p.id, pid, ifnull(p.name, '') FROM thread t"
        " LEFT JOIN process p ON p.id = t.process WHERE t.source = ? ORDER BY p.id",
        restoring->saved_id);
    gint64 saved_process = 0;
    while (database_next(restoring->saved, row)) {
        const Task *task = task_at(restoring, row, 0);
        if (int_at(row, 3) != saved_process) {
            Process process = {int_at(row, 4), name_at(store, row, 5)};
            g_array_append_val(store->processes, process);
            saved_process = int_at(row, 3);
        }
        if (task && task->first_thread)
            g_array_index(store->threads, Thread, task->first_thread) =
                (Thread){int_at(row, 1), name_at(store, row, 2),
                         saved_process ? (ProcessId)store->processes->len - 1 : PROCESS_NONE};
    }
}

static void restore_source(const Restoring *restoring) {
    g_autoptr(Query) row = database_query(
        restoring->saved, "SELECT id FROM thread WHERE source = ?", restoring->saved_id);
    while (database_next(restoring->saved, row))
        task_at(restoring, row, 0);
    restore_switches(restoring);
    restore_wakeups(restoring);
    restore_blocked_reasons(restoring);
    restore_binder(restoring);
    restore_frequencies(restoring);
    restore_slices(restoring);
    restore_suspends(restoring);
}

gboolean store_restore_scheduling(Store *store, Database *saved, GError **error) {
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(Restoring));
    g_autoptr(Query) row =
        database_query(saved, "SELECT id, clock = 'boot', start_ts, end_ts, cpus FROM source"
                              " WHERE start_ts > -2e18 AND end_ts BETWEEN start_ts AND 2e18");
    while (database_next(saved, row)) {
        Restoring restoring = {saved, store_add_source(store, "capture.db"), int_at(row, 0)};
        restoring.source->clock = int_at(row, 1) ? SOURCE_CLOCK_BOOT : SOURCE_CLOCK_OWN;
        restoring.source->extent = (Interval){int_at(row, 2), int_at(row, 3)};
        restoring.source->cpu_count = (int)CLAMP(int_at(row, 4), 0, MAX_CPUS);
        restore_source(&restoring);
        store_keep_source(store, restoring.source);
        g_array_append_val(sources, restoring);
    }
    if (!store_close_input(store, error))
        return FALSE;
    for (guint i = 0; i < sources->len; i++)
        name_threads(&g_array_index(sources, Restoring, i));
    return database_check(saved, error);
}
