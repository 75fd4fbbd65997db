/* An external merge sort for nearly ordered records. A chunk is a few ordered runs, one from each
 * buffer, and is loaded only when the output reaches its earliest timestamp. A run's rank is the
 * index of its next record, which keeps the sort stable. */
#include "stages/store/model/spool_sort.h"

#include <string.h>

#include "base/time_heap.h"

struct LoadedChunk {
    guint8 *buffer; /* NULL for the tail */
    const guint8 *records;
    guint count;
    guint left;
};

static gint64 time_of(const guint8 *record) {
    return *(const gint64 *)record;
}

static int by_precedence(gconstpointer a, gconstpointer b) {
    const HeapEntry *first = a;
    const HeapEntry *second = b;
    return heap_precedes(*second, *first) - heap_precedes(*first, *second);
}

SortedCursor sorted_cursor(Spool *spool) {
    guint full = spool->chunks ? spool->chunks->len : 0;
    GArray *waiting = g_array_sized_new(FALSE, FALSE, sizeof(HeapEntry), full + 1);
    /* The tail's earliest time is not kept, so it is loaded at the start. */
    if (spool->count)
        g_array_append_vals(waiting, &(HeapEntry){G_MININT64, full}, 1);
    for (guint i = 0; i < full; i++)
        g_array_append_vals(
            waiting, &(HeapEntry){g_array_index(spool->chunks, SpoolChunk, i).extent.start_ns, i},
            1);
    g_array_sort(waiting, by_precedence);
    SortedCursor cursor = {*spool, .waiting = waiting, .chunks = g_new0(LoadedChunk, full + 1)};
    *spool = (Spool){0};
    return cursor;
}

void sorted_cursor_clear(SortedCursor *cursor) {
    for (guint i = 0; i < cursor->waiting->len; i++)
        g_free(cursor->chunks[i].buffer);
    g_free(cursor->chunks);
    g_array_unref(cursor->waiting);
    pile_clear(&cursor->runs);
    spool_clear(&cursor->spool);
}

/* A chunk that cannot be read stays empty. */
static void load(SortedCursor *cursor, guint number) {
    const Spool *spool = &cursor->spool;
    size_t size = spool->record_size;
    g_auto(SpoolCursor) reader = spool_cursor(spool);
    reader.next_chunk = number;
    if (!spool_cursor_refill(&reader))
        return;
    if (reader.buffer)
        scratch_drop_block(spool->scratch, g_array_index(spool->chunks, SpoolChunk, number).offset,
                           SPOOL_CHUNK_RECORDS * size);
    guint count = (reader.end - reader.at) / size;
    cursor->chunks[number] =
        (LoadedChunk){g_steal_pointer(&reader.buffer), reader.at, count, count};
    for (guint i = 0; i < count; i++) {
        const guint8 *record = reader.at + i * size;
        if (i && time_of(record - size) <= time_of(record))
            continue;
        pile_add(&cursor->runs, HeapEntry);
        heap_push(cursor->runs.items, cursor->runs.count - 1,
                  (HeapEntry){time_of(record), (guint64)number * SPOOL_CHUNK_RECORDS + i});
    }
}

/* Loads what can precede the earliest run. Returns the earliest time that is then not loaded. */
static gint64 load_due(SortedCursor *cursor) {
    for (; cursor->loaded_count < cursor->waiting->len; cursor->loaded_count++) {
        HeapEntry next = g_array_index(cursor->waiting, HeapEntry, cursor->loaded_count);
        if (cursor->runs.count && pile_at(&cursor->runs, HeapEntry, 0)->ts_ns < next.ts_ns)
            return next.ts_ns;
        load(cursor, next.rank);
    }
    return G_MAXINT64;
}

gboolean sorted_cursor_refill(SortedCursor *cursor) {
    if (cursor->spent)
        g_clear_pointer(&cursor->spent->buffer, g_free);
    HeapEntry rival = {load_due(cursor), 0};
    if (!cursor->runs.count)
        return FALSE;
    HeapEntry *heap = cursor->runs.items;
    for (size_t child = 1; child < MIN(cursor->runs.count, 3); child++)
        rival = heap_precedes(heap[child], rival) ? heap[child] : rival;

    size_t size = cursor->spool.record_size;
    HeapEntry run = heap[0];
    LoadedChunk *chunk = &cursor->chunks[run.rank / SPOOL_CHUNK_RECORDS];
    const guint8 *chunk_end = chunk->records + chunk->count * size;
    const guint8 *end = cursor->at = chunk->records + run.rank % SPOOL_CHUNK_RECORDS * size;
    gboolean goes_on = FALSE;
    do {
        end += size;
        goes_on = end != chunk_end && time_of(end) >= run.ts_ns;
        run = (HeapEntry){goes_on ? time_of(end) : 0, run.rank + 1};
    } while (goes_on && heap_precedes(run, rival));
    cursor->end = end;
    chunk->left -= run.rank - heap[0].rank;
    cursor->spent = chunk->left ? NULL : chunk;
    if (!goes_on)
        run = heap[--cursor->runs.count];
    heap_replace_top(heap, cursor->runs.count, run);
    return TRUE;
}

void spool_sort(Spool *spool) {
    if (spool->ordered || !spool->count)
        return;
    g_auto(SortedCursor) cursor = sorted_cursor(spool);
    spool_init(spool, cursor.spool.scratch, cursor.spool.record_size);
    for (const guint8 *record; (record = sorted_next(&cursor));)
        memcpy(spool_append(spool, time_of(record)), record, spool->record_size);
}
