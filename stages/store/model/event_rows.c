#include "stages/store/model/event_rows.h"

#include "stages/store/db/btree_writer.h"
#include "stages/store/model/sched.h"
#include "stages/store/model/schema.h"
#include "stages/store/model/slices.h"
#include "stages/store/model/tracks.h"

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

static void write_sched(BtreeWriter *writer, const Source *source) {
    for (guint cpu = 0; cpu < source->cpus->len; cpu++)
        write_cpu(writer, source, (int)cpu);
}

static void write_counters(BtreeWriter *writer, const Source *source) {
    Row row;
    for (guint i = 0; i < source->tracks->len; i++) {
        const Track *track = source->tracks->pdata[i];
        g_auto(SpoolCursor) cursor = spool_cursor(&track->samples);
        for (const Sample *sample; (sample = spool_next(&cursor));) {
            row_start(&row);
            row_put_int(&row, track->id);
            row_put_int(&row, sample->ts_ns);
            row_put_number(&row, sample->value);
            btree_writer_add(writer, &row);
        }
    }
}

static void write_slices(BtreeWriter *writer, const Source *source) {
    Row row;
    for (guint i = 0; i < source->tasks->all->len; i++) {
        const Task *task = source->tasks->all->pdata[i];
        g_auto(SpoolCursor) cursor = spool_cursor(&task->slices);
        for (const Slice *slice; (slice = spool_next(&cursor));) {
            row_start(&row);
            row_put_int(&row, task_thread_at(task, slice->ts_ns));
            row_put_int(&row, slice->ts_ns);
            row_put_int_unless(&row, slice->dur_ns, SLICE_UNFINISHED);
            row_put_int(&row, slice->depth);
            row_put_int(&row, slice->name);
            row_put_int_unless(&row, slice->metadata, 0);
            btree_writer_add(writer, &row);
        }
    }
}

static const struct {
    const char *name;
    void (*write)(BtreeWriter *writer, const Source *source);
} tables[] = {{"sched", write_sched}, {"counter", write_counters}, {"slice", write_slices}};

static gboolean create_empty(const char *path, guint32 *root_pages, GError **error) {
    g_autoptr(Database) database = database_open(path, SQLITE_OPEN_READWRITE, error);
    if (!database)
        return FALSE;
    database_exec(database,
                  "PRAGMA page_size = %d; PRAGMA auto_vacuum = NONE;" DRAFT_PRAGMAS("main") "BEGIN",
                  BTREE_PAGE_BYTES);
    schema_create_events(database);
    database_exec(database, "COMMIT");
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++)
        root_pages[i] = database_int(database, "SELECT rootpage FROM sqlite_schema WHERE name = ?",
                                     "s", tables[i].name);
    return database_check(database, error);
}

gboolean event_rows_write(const Store *store, const char *path, GError **error) {
    guint32 root_pages[G_N_ELEMENTS(tables)];
    g_autoptr(BtreeWriter) writer =
        create_empty(path, root_pages, error) ? btree_writer_open(path, error) : NULL;
    if (!writer)
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (guint j = 0; j < store->sources->len; j++)
            tables[i].write(writer, store->sources->pdata[j]);
        btree_writer_end_table(writer, root_pages[i]);
    }
    return btree_writer_finish(writer, error);
}
