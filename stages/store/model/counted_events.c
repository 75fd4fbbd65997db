#include "stages/store/model/counted_events.h"

void source_add_counted_event(Source *source, const CountedEvent *counted) {
    database_run(source->store->database,
                 "INSERT INTO counted_event VALUES (?, ?, ?, ?, nullif(?, -1), ?, ?, ?, ?, ?)",
                 "illsisddsd", source->id, counted->time.start_ns, interval_length(counted->time),
                 counted->event, counted->cpu, counted->thread, counted->count, counted->estimate,
                 counted->unit, counted->running);
}

void source_add_exec(Source *source, gint64 ts_ns, gint64 tid, Text task, Text filename) {
    g_autofree char *task_text = text_to_utf8(task);
    g_autofree char *filename_text = text_to_utf8(filename);
    database_run(source->store->database, "INSERT INTO task_exec VALUES (?, ?, ?, ?, ?)", "illss",
                 source->id, ts_ns, tid, task_text, filename_text);
}

static int count_execs(Store *store, const char *sql, const char *program, gint64 *ts_ns) {
    int count = 0;
    for (guint i = 0; i < store->sources->len; i++) {
        const Source *source = store->sources->pdata[i];
        g_autoptr(Query) found = database_query(store->database, sql, "is", source->id, program);
        while (source->clock == SOURCE_CLOCK_BOOT && database_next(store->database, found))
            if (!count++)
                *ts_ns = sqlite3_column_int64(found, 0);
    }
    return count;
}

int store_find_execs(Store *store, const char *program, gint64 *ts_ns) {
    int count = count_execs(store, "SELECT ts FROM task_exec WHERE source = ? AND task = ?",
                            program, ts_ns);
    /* trace_pipe prints "<...>" for a task whose name the kernel no longer has. */
    return count
               ? count
               : count_execs(
                     store, "SELECT ts FROM task_exec WHERE source = ? AND filename GLOB '*/' || ?",
                     program, ts_ns);
}
