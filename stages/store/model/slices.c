#include "stages/store/model/slices.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(slice_metadata, "id INTEGER PRIMARY KEY, text TEXT");

typedef enum { MARK_BEGIN, MARK_END, MARK_ASYNC_BEGIN, MARK_ASYNC_END } MarkKind;

typedef struct {
    gint64 ts_ns;
    MarkKind kind;
    NameId name;
    gint64 detail; /* a begin's metadata, or an async mark's key */
} Mark;

typedef struct {
    Slice slice;
    gint64 index; /* in Task.slices */
} OpenSlice;

typedef struct {
    Source *source;
    Task *task;
    GArray *stack;     /* OpenSlice */
    GHashTable *async; /* key -> OpenSlice * */
} Pairing;

void task_add_slice(Source *source, Task *task, Slice slice) {
    if (!task->slices.scratch)
        spool_init(&task->slices, source->store->scratch, sizeof(Slice));
    *(Slice *)spool_append(&task->slices, slice.ts_ns) = slice;
    interval_include(&source->extent, slice.ts_ns);
    interval_include(&source->extent, slice.ts_ns + MAX(slice.dur_ns, 0));
}

static void add_mark(Source *source, Task *task, Mark mark) {
    if (!task->marks.scratch)
        spool_init(&task->marks, source->store->scratch, sizeof(Mark));
    *(Mark *)spool_append(&task->marks, mark.ts_ns) = mark;
}

void task_begin_slice(Source *source, Task *task, gint64 ts_ns, NameId name, gint64 metadata) {
    add_mark(source, task, (Mark){ts_ns, MARK_BEGIN, name, metadata});
}

void task_end_slice(Source *source, Task *task, gint64 ts_ns) {
    add_mark(source, task, (Mark){ts_ns, MARK_END});
}

void task_begin_async(Source *source, Task *task, gint64 ts_ns, NameId name, gint64 key) {
    add_mark(source, task, (Mark){ts_ns, MARK_ASYNC_BEGIN, name, key});
}

void task_end_async(Source *source, Task *task, gint64 ts_ns, gint64 key) {
    add_mark(source, task, (Mark){ts_ns, MARK_ASYNC_END, NAME_NONE, key});
}

gint64 source_add_metadata(Source *source, Text text) {
    return table_insert(source->store->database, &slice_metadata_table, NULL, text);
}

Query *slice_metadata_query(Store *store) {
    return database_query(store->database, "SELECT text FROM slice_metadata WHERE id = ?");
}

Text slice_metadata(Store *store, Query *query, const Slice *slice) {
    if (!slice->metadata || !query)
        return TEXT("");
    sqlite3_reset(query);
    sqlite3_bind_int64(query, 1, slice->metadata);
    return database_next(store->database, query) ? text_of(query_text(query, 0)) : TEXT("");
}

static OpenSlice open_slice(Pairing *pairing, const Mark *mark, gint32 depth, gint64 metadata) {
    OpenSlice open = {{mark->ts_ns, SLICE_UNFINISHED, mark->name, depth, metadata},
                      pairing->task->slices.count};
    task_add_slice(pairing->source, pairing->task, open.slice);
    return open;
}

static void close_slice(Pairing *pairing, OpenSlice *open, gint64 ts_ns) {
    open->slice.dur_ns = ts_ns - open->slice.ts_ns;
    spool_replace(&pairing->task->slices, open->index, &open->slice);
    interval_include(&pairing->source->extent, ts_ns);
}

static void pair_begin(Pairing *pairing, const Mark *mark) {
    GArray *stack = pairing->stack;
    /* Begins that never end pile up; starting over keeps the slices that come after them. */
    if (stack->len == MAX_SLICE_DEPTH) {
        source_count_damage(pairing->source, ISSUE_UNSUPPORTED,
                            "stacks of over 4096 slices that were left unfinished", "ns",
                            mark->ts_ns);
        g_array_set_size(stack, 0);
    }
    OpenSlice open = open_slice(pairing, mark, (gint32)stack->len, mark->detail);
    g_array_append_val(stack, open);
}

static void pair(Pairing *pairing, const Mark *mark) {
    GArray *stack = pairing->stack;
    if (mark->kind == MARK_BEGIN) {
        pair_begin(pairing, mark);
    } else if (mark->kind == MARK_END && stack->len) {
        close_slice(pairing, &g_array_index(stack, OpenSlice, stack->len - 1), mark->ts_ns);
        g_array_set_size(stack, stack->len - 1);
    } else if (mark->kind == MARK_ASYNC_BEGIN) {
        OpenSlice open = open_slice(pairing, mark, DEPTH_ASYNC, 0);
        g_hash_table_replace(pairing->async, g_memdup2(&mark->detail, sizeof mark->detail),
                             g_memdup2(&open, sizeof open));
    } else if (mark->kind == MARK_ASYNC_END) {
        OpenSlice *open = g_hash_table_lookup(pairing->async, &mark->detail);
        if (open)
            close_slice(pairing, open, mark->ts_ns);
        g_hash_table_remove(pairing->async, &mark->detail);
    }
}

static void pair_marks(Source *source, Task *task) {
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(OpenSlice));
    g_autoptr(GHashTable) async =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    Pairing pairing = {source, task, stack, async};
    spool_sort(&task->marks);
    g_auto(SpoolCursor) cursor = spool_cursor(&task->marks);
    ThreadId thread = task->first_thread;
    const Mark *mark = NULL;
    while ((mark = spool_next(&cursor))) {
        ThreadId now = task_thread_at(task, mark->ts_ns);
        if (now != thread)
            g_array_set_size(stack, 0);
        thread = now;
        pair(&pairing, mark);
    }
}

void slices_settle(Source *source) {
    for (guint i = 0; i < source->tasks->all->len; i++) {
        Task *task = source->tasks->all->pdata[i];
        if (task->marks.count)
            pair_marks(source, task);
        spool_clear(&task->marks);
        spool_sort(&task->slices);
    }
    source_end_file(source);
}

static void write_slices(BtreeWriter *writer, gconstpointer data) {
    const Source *source = data;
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

DECLARE_TABLE(slice, "thread INT, ts INT, dur INT, depth INT, name INT, metadata INT",
              .write_rows = write_slices);
DECLARE_VIEW(slice_view,
             "SELECT ts, dur, depth, name.text AS name, tid, thread.name AS thread, pid,"
             " process.name AS process, slice_metadata.text AS metadata FROM slice"
             " JOIN name ON name.id = slice.name JOIN thread ON thread.id = slice.thread"
             " LEFT JOIN process ON process.id = thread.process"
             " LEFT JOIN slice_metadata ON slice_metadata.id = slice.metadata");
