#include "stages/store/model/spool.h"

#include <string.h>

static size_t chunk_size(const Spool *spool) {
    return SPOOL_CHUNK_RECORDS * spool->record_size;
}

static guint full_chunks(const Spool *spool) {
    return spool->chunks ? spool->chunks->len : 0;
}

void spool_init(Spool *spool, Scratch *scratch, size_t record_size) {
    *spool = (Spool){
        .scratch = scratch, .record_size = record_size, .extent = INTERVAL_NONE, .ordered = TRUE};
}

void spool_clear(Spool *spool) {
    g_clear_pointer(&spool->chunks, g_array_unref);
    g_free(spool->tail);
    *spool = (Spool){0};
}

static void spool_free(gpointer spool) {
    if (spool)
        spool_clear(spool);
    g_free(spool);
}

GPtrArray *spools_new(void) {
    return g_ptr_array_new_with_free_func(spool_free);
}

Spool *spools_get(GPtrArray *spools, int number, Scratch *scratch, size_t record_size) {
    if ((guint)number >= spools->len)
        g_ptr_array_set_size(spools, number + 1);
    if (!spools->pdata[number]) {
        spools->pdata[number] = g_new(Spool, 1);
        spool_init(spools->pdata[number], scratch, record_size);
    }
    return spools->pdata[number];
}

void spool_make_room(Spool *spool) {
    if (spool->tail_capacity < SPOOL_CHUNK_RECORDS) {
        spool->tail_capacity = MAX(4, spool->tail_capacity * 2);
        spool->tail = g_realloc_n(spool->tail, spool->tail_capacity, spool->record_size);
        return;
    }
    if (!spool->chunks)
        spool->chunks = g_array_new(FALSE, FALSE, sizeof(gint64));
    gint64 offset = scratch_append(spool->scratch, spool->tail, chunk_size(spool));
    g_array_append_val(spool->chunks, offset);
    spool->tail_count = 0;
}

void spool_replace(Spool *spool, gint64 index, const void *record) {
    guint chunk = index / SPOOL_CHUNK_RECORDS;
    gint64 within = index % SPOOL_CHUNK_RECORDS * (gint64)spool->record_size;
    if (chunk == full_chunks(spool))
        memcpy(spool->tail + within, record, spool->record_size);
    else
        scratch_write(spool->scratch, g_array_index(spool->chunks, gint64, chunk) + within, record,
                      spool->record_size);
}

void spool_cursor_clear(SpoolCursor *cursor) {
    g_clear_pointer(&cursor->buffer, g_free);
}

gboolean spool_cursor_refill(SpoolCursor *cursor) {
    const Spool *spool = cursor->spool;
    if (!spool || !spool->count || cursor->next_chunk > full_chunks(spool))
        return FALSE;
    guint chunk = cursor->next_chunk++;
    if (chunk == full_chunks(spool)) {
        cursor->at = spool->tail;
        cursor->end = spool->tail + spool->tail_count * spool->record_size;
        return TRUE;
    }
    if (!cursor->buffer)
        cursor->buffer = g_malloc(chunk_size(spool));
    if (!scratch_read(spool->scratch, g_array_index(spool->chunks, gint64, chunk), cursor->buffer,
                      chunk_size(spool)))
        return FALSE;
    cursor->at = cursor->buffer;
    cursor->end = cursor->buffer + chunk_size(spool);
    return TRUE;
}
