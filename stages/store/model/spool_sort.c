/* An external merge sort for nearly ordered records. A chunk is loaded and sorted only when the
 * output reaches its earliest timestamp, so few are in memory at once. */
#include <string.h>

#include "base/order.h"
#include "stages/store/model/spool.h"

typedef struct {
    gint64 next_ns; /* the earliest timestamp that is not yet written */
    guint index;    /* breaks ties, which keeps the sort stable */
    gboolean ordered;
    GArray *records; /* NULL until loaded */
    guint written;
} Chunk;

static gboolean precedes(const Chunk *a, const Chunk *b) {
    return a->next_ns < b->next_ns || (a->next_ns == b->next_ns && a->index < b->index);
}

static int by_precedence(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused) {
    return precedes(b, a) - precedes(a, b);
}

static GSequence *queue_chunks(const Spool *spool) {
    GSequence *queue = g_sequence_new(g_free);
    g_auto(SpoolCursor) cursor = spool_cursor(spool);
    for (guint index = 0; spool_cursor_refill(&cursor); index++) {
        Chunk *chunk = g_new(Chunk, 1);
        *chunk = (Chunk){.next_ns = G_MAXINT64, .index = index, .ordered = TRUE};
        for (gint64 last_ns = G_MININT64; cursor.at != cursor.end;
             cursor.at += spool->record_size) {
            gint64 ts_ns = *(const gint64 *)cursor.at;
            chunk->next_ns = MIN(chunk->next_ns, ts_ns);
            chunk->ordered &= ts_ns >= last_ns;
            last_ns = ts_ns;
        }
        g_sequence_insert_sorted(queue, chunk, by_precedence, NULL);
    }
    return queue;
}

static void load(const Spool *spool, Chunk *chunk) {
    g_auto(SpoolCursor) cursor = spool_cursor(spool);
    cursor.next_chunk = chunk->index;
    chunk->records = g_array_new(FALSE, FALSE, spool->record_size);
    if (spool_cursor_refill(&cursor))
        g_array_append_vals(chunk->records, cursor.at,
                            (cursor.end - cursor.at) / spool->record_size);
    if (!chunk->ordered)
        g_array_sort(chunk->records, order_leading_int64);
}

/* Writes records until `rival` has an earlier one. Returns whether the chunk has any left. */
static gboolean drain(Chunk *chunk, const Chunk *rival, Spool *sorted) {
    for (; chunk->written < chunk->records->len; chunk->written++) {
        const char *record = chunk->records->data + chunk->written * sorted->record_size;
        chunk->next_ns = *(const gint64 *)record;
        if (rival && precedes(rival, chunk))
            return TRUE;
        memcpy(spool_append(sorted, chunk->next_ns), record, sorted->record_size);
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
            g_array_unref(chunk->records);
            g_sequence_remove(first);
        }
    }
    spool_clear(spool);
    *spool = sorted;
}
