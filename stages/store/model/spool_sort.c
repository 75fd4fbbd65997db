/* An external merge sort for nearly ordered records. A chunk is loaded and sorted only when the
 * output reaches its earliest timestamp, so few are in memory at once. */
#include <string.h>

#include "stages/store/model/spool.h"

typedef struct {
    gint64 ts_ns;
    const guint8 *record;
} Key;

typedef struct {
    gint64 next_ns;  /* the earliest timestamp that is not yet written */
    guint index;     /* breaks ties, which keeps the sort stable */
    guint8 *records; /* NULL until loaded */
    Key *keys;       /* in order of time */
    guint count;
    guint written;
} Chunk;

static gboolean precedes(const Chunk *a, const Chunk *b) {
    return a->next_ns < b->next_ns || (a->next_ns == b->next_ns && a->index < b->index);
}

static int by_precedence(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused) {
    return precedes(b, a) - precedes(a, b);
}

static void queue_chunk(GSequence *queue, guint index, gint64 earliest_ns) {
    Chunk *chunk = g_new(Chunk, 1);
    *chunk = (Chunk){.next_ns = earliest_ns, .index = index};
    g_sequence_insert_sorted(queue, chunk, by_precedence, NULL);
}

static GSequence *queue_chunks(const Spool *spool) {
    GSequence *queue = g_sequence_new(g_free);
    guint full = spool->chunks ? spool->chunks->len : 0;
    for (guint index = 0; index < full; index++)
        queue_chunk(queue, index, g_array_index(spool->chunks, SpoolChunk, index).extent.start_ns);
    /* The tail's earliest time is not kept, so it is loaded at the start. */
    queue_chunk(queue, full, G_MININT64);
    return queue;
}

static const Key *end_of_run(const Key *at, const Key *end) {
    while (at != end && ++at != end && at[-1].ts_ns <= at->ts_ns)
        continue;
    return at;
}

/* Merges each two ordered runs of `from` into one of `to`. Returns how many that leaves. */
static guint merge_runs(const Key *from, guint count, Key *to) {
    guint runs = 0;
    for (const Key *end = from + count; from != end; runs++) {
        const Key *middle = end_of_run(from, end);
        const Key *stop = end_of_run(middle, end);
        const Key *right = middle;
        while (from != middle || right != stop)
            *to++ = from != middle && (right == stop || from->ts_ns <= right->ts_ns) ? *from++
                                                                                     : *right++;
        from = stop;
    }
    return runs;
}

/* A chunk is a few ordered runs, one from each buffer, which a general sort would not exploit. */
static void sort_keys(Chunk *chunk) {
    const Key *end = chunk->keys + chunk->count;
    if (end_of_run(chunk->keys, end) == end)
        return;
    g_autofree Key *spare = g_new(Key, chunk->count);
    for (guint runs = chunk->count; runs > 1;) {
        Key *merged = spare;
        runs = merge_runs(chunk->keys, chunk->count, merged);
        spare = chunk->keys;
        chunk->keys = merged;
    }
}

/* A chunk that cannot be read stays empty. */
static void load(const Spool *spool, Chunk *chunk) {
    g_auto(SpoolCursor) cursor = spool_cursor(spool);
    cursor.next_chunk = chunk->index;
    if (!spool_cursor_refill(&cursor))
        return;
    size_t size = cursor.end - cursor.at;
    chunk->records = cursor.buffer ? g_steal_pointer(&cursor.buffer) : g_memdup2(cursor.at, size);
    chunk->count = size / spool->record_size;
    chunk->keys = g_new(Key, chunk->count);
    for (guint i = 0; i < chunk->count; i++) {
        const guint8 *record = chunk->records + i * spool->record_size;
        chunk->keys[i] = (Key){*(const gint64 *)record, record};
    }
    sort_keys(chunk);
}

/* Writes records until `rival` has an earlier one. Returns whether the chunk has any left. */
static gboolean drain(Chunk *chunk, const Chunk *rival, Spool *sorted) {
    for (; chunk->written < chunk->count; chunk->written++) {
        const Key *key = &chunk->keys[chunk->written];
        chunk->next_ns = key->ts_ns;
        if (rival && precedes(rival, chunk))
            return TRUE;
        memcpy(spool_append(sorted, key->ts_ns), key->record, sorted->record_size);
    }
    return FALSE;
}

void spool_sort(Spool *spool) {
    if (spool->ordered || !spool->count)
        return;
    Spool sorted;
    spool_init(&sorted, spool->scratch, spool->record_size);
    g_autoptr(GSequence) queue = queue_chunks(spool);
    while (!g_sequence_is_empty(queue)) {
        GSequenceIter *first = g_sequence_get_begin_iter(queue);
        GSequenceIter *second = g_sequence_iter_next(first);
        Chunk *chunk = g_sequence_get(first);
        if (!chunk->records)
            load(spool, chunk);
        if (drain(chunk, g_sequence_iter_is_end(second) ? NULL : g_sequence_get(second), &sorted)) {
            g_sequence_sort_changed(first, by_precedence, NULL);
        } else {
            g_free(chunk->records);
            g_free(chunk->keys);
            g_sequence_remove(first);
        }
    }
    spool_clear(spool);
    *spool = sorted;
}
