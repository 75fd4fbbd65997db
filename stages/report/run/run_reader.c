#include "stages/report/run/run_reader.h"

enum { RUNS_AHEAD = 16, MAX_THREADS = 4 };

struct RunReader {
    const GPtrArray *entries;
    guint taken;
    GThreadPool *pool;
    GAsyncQueue *loaded[RUNS_AHEAD]; /* entry i arrives in queue i % RUNS_AHEAD */
};

/* A task is an index plus one, as a pool takes no NULL. */
static void load(gpointer task, gpointer data) {
    RunReader *reader = data;
    guint index = GPOINTER_TO_UINT(task) - 1;
    g_async_queue_push(reader->loaded[index % RUNS_AHEAD],
                       run_entry_load(reader->entries->pdata[index]));
}

static void request(RunReader *reader, guint index) {
    if (index < reader->entries->len)
        g_thread_pool_push(reader->pool, GUINT_TO_POINTER(index + 1), NULL);
}

RunReader *run_reader_new(const GPtrArray *entries) {
    RunReader *reader = g_new0(RunReader, 1);
    reader->entries = entries;
    reader->pool =
        g_thread_pool_new(load, reader, MIN(g_get_num_processors(), MAX_THREADS), FALSE, NULL);
    for (guint i = 0; i < RUNS_AHEAD; i++) {
        reader->loaded[i] = g_async_queue_new_full((GDestroyNotify)run_result_free);
        request(reader, i);
    }
    return reader;
}

void run_reader_free(RunReader *reader) {
    if (!reader)
        return;
    g_thread_pool_free(reader->pool, FALSE, TRUE);
    for (guint i = 0; i < RUNS_AHEAD; i++)
        g_async_queue_unref(reader->loaded[i]);
    g_free(reader);
}

RunResult *run_reader_next(RunReader *reader) {
    RunResult *result = g_async_queue_pop(reader->loaded[reader->taken % RUNS_AHEAD]);
    request(reader, reader->taken++ + RUNS_AHEAD);
    return result;
}
