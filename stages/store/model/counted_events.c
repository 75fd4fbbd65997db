#include "stages/store/model/counted_events.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(counted_event,
              "source INT, ts INT, dur INT, event TEXT, cpu INT, thread TEXT, count NUMERIC,"
              " estimate NUMERIC, unit TEXT, running REAL");
DECLARE_TABLE(task_exec, "source INT, ts INT, tid INT, task TEXT, filename TEXT");

void source_add_counted_event(Source *source, const CountedEvent *counted) {
    table_insert(source->store->database, &counted_event_table, source->id, counted->time.start_ns,
                 interval_length(counted->time), counted->event, sql_int_unless(counted->cpu, -1),
                 counted->thread, counted->count, counted->estimate, counted->unit,
                 counted->running);
}

void source_add_exec(Source *source, gint64 ts_ns, gint64 tid, Text task, Text filename) {
    table_insert(source->store->database, &task_exec_table, source->id, ts_ns, tid, task, filename);
}

static int count_execs(Store *store, const char *sql, const char *program, gint64 *ts_ns) {
    int count = 0;
    for (guint i = 0; i < store->sources->len; i++) {
        const Source *source = store->sources->pdata[i];
        g_autoptr(Query) found = database_query(store->database, sql, source->id, program);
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
