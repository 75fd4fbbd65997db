#include "stages/store/model/spool.h"

#include <string.h>

/* Each record starts with a gint64, so any chunk is a whole block. */
G_STATIC_ASSERT(SPOOL_CHUNK_RECORDS * sizeof(gint64) % SCRATCH_UNIT_BYTES == 0);

static size_t chunk_size(const Spool *spool) {
    return SPOOL_CHUNK_RECORDS * spool->record_size;
}

static guint full_chunks(const Spool *spool) {
    return spool->chunks ? spool->chunks->len : 0;
}

static const SpoolChunk *chunk_at(const Spool *spool, guint chunk) {
    return &g_array_index(spool->chunks, SpoolChunk, chunk);
}

static gint64 time_of(const guint8 *record) {
    return *(const gint64 *)record;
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

static Interval extent_of_tail(const Spool *spool) {
    if (spool->ordered)
        return (Interval){time_of(spool->tail),
                          time_of(spool->tail + chunk_size(spool) - spool->record_size)};
    Interval extent = {G_MAXINT64, G_MININT64};
    for (size_t at = 0; at < chunk_size(spool); at += spool->record_size)
        interval_include(&extent, time_of(spool->tail + at));
    return extent;
}

void spool_make_room(Spool *spool) {
    if (spool->tail_capacity < SPOOL_CHUNK_RECORDS) {
        spool->tail_capacity = MAX(4, spool->tail_capacity * 2);
        spool->tail = g_realloc_n(spool->tail, spool->tail_capacity, spool->record_size);
        return;
    }
    if (!spool->chunks)
        spool->chunks = g_array_new(FALSE, FALSE, sizeof(SpoolChunk));
    SpoolChunk chunk = {scratch_add_block(spool->scratch, spool->tail, chunk_size(spool)),
                        extent_of_tail(spool)};
    g_array_append_val(spool->chunks, chunk);
    spool->tail_count = 0;
}

void spool_replace(Spool *spool, gint64 index, const void *record) {
    guint chunk = index / SPOOL_CHUNK_RECORDS;
    gint64 within = index % SPOOL_CHUNK_RECORDS * (gint64)spool->record_size;
    if (chunk == full_chunks(spool))
        memcpy(spool->tail + within, record, spool->record_size);
    else
        scratch_write(spool->scratch, chunk_at(spool, chunk)->offset + within, record,
                      spool->record_size);
}

void spool_cursor_clear(SpoolCursor *cursor) {
    g_clear_pointer(&cursor->buffer, g_free);
}

static gboolean load_chunk(SpoolCursor *cursor, guint chunk) {
    const Spool *spool = cursor->spool;
    gboolean is_tail = chunk == full_chunks(spool);
    cursor->next_chunk = chunk + 1;
    cursor->at = cursor->end = cursor->chunk_start = cursor->chunk_end = NULL;
    if (!is_tail && !cursor->buffer)
        cursor->buffer = g_malloc(chunk_size(spool));
    if (!is_tail && !scratch_read(spool->scratch, chunk_at(spool, chunk)->offset, cursor->buffer,
                                  chunk_size(spool)))
        return FALSE;
    cursor->at = cursor->chunk_start = is_tail ? spool->tail : cursor->buffer;
    cursor->end = cursor->chunk_end =
        cursor->at + (is_tail ? spool->tail_count * spool->record_size : chunk_size(spool));
    return TRUE;
}

/* The first of the intervals that ends at or after the time; past the last, one that is never met.
 */
static Interval interval_reaching(const GArray *intervals, gint64 ts_ns) {
    guint index = intervals_first_reaching(intervals, ts_ns);
    return index < intervals->len ? g_array_index(intervals, Interval, index)
                                  : (Interval){G_MAXINT64, G_MAXINT64};
}

/* Finds the next records of the loaded chunk that lie in one interval. */
static gboolean next_run(SpoolCursor *cursor) {
    size_t size = cursor->spool->record_size;
    for (cursor->at = cursor->end; cursor->at != cursor->chunk_end; cursor->at += size) {
        Interval wanted = interval_reaching(cursor->within, time_of(cursor->at));
        cursor->end = cursor->at;
        while (cursor->end != cursor->chunk_end && time_of(cursor->end) >= wanted.start_ns &&
               time_of(cursor->end) <= wanted.end_ns)
            cursor->end += size;
        if (cursor->end != cursor->at)
            return TRUE;
    }
    cursor->end = cursor->at;
    return FALSE;
}

static gboolean can_pass_over(const SpoolCursor *cursor, guint chunk) {
    if (chunk >= full_chunks(cursor->spool))
        return FALSE;
    Interval extent = chunk_at(cursor->spool, chunk)->extent;
    return interval_reaching(cursor->within, extent.start_ns).start_ns > extent.end_ns;
}

static gboolean lies_within(const Spool *spool, guint chunk, const GArray *intervals) {
    if (chunk >= full_chunks(spool))
        return FALSE;
    Interval extent = chunk_at(spool, chunk)->extent;
    Interval wanted = interval_reaching(intervals, extent.start_ns);
    return wanted.start_ns <= extent.start_ns && extent.end_ns <= wanted.end_ns;
}

gint64 spool_count_within(const Spool *spool, const GArray *intervals) {
    gint64 count = 0;
    g_auto(SpoolCursor) cursor = spool_cursor_within(spool, intervals);
    for (guint chunk = 0; spool->count && chunk <= full_chunks(spool); chunk++) {
        if (lies_within(spool, chunk, intervals))
            count += SPOOL_CHUNK_RECORDS;
        else if (!can_pass_over(&cursor, chunk) && load_chunk(&cursor, chunk))
            for (cursor.end = cursor.at; next_run(&cursor);)
                count += (cursor.end - cursor.at) / (gint64)spool->record_size;
    }
    return count;
}

gboolean spool_cursor_refill(SpoolCursor *cursor) {
    const Spool *spool = cursor->spool;
    if (!spool || !spool->count)
        return FALSE;
    if (!cursor->within)
        return cursor->next_chunk <= full_chunks(spool) && load_chunk(cursor, cursor->next_chunk);
    while (!next_run(cursor)) {
        while (can_pass_over(cursor, cursor->next_chunk))
            cursor->next_chunk++;
        if (cursor->next_chunk > full_chunks(spool) || !load_chunk(cursor, cursor->next_chunk))
            return FALSE;
        cursor->end = cursor->at;
    }
    return TRUE;
}

/* The last chunk that starts before the time, or the first. */
static guint chunk_before(const Spool *spool, gint64 ts_ns) {
    guint low = time_of(spool->tail) < ts_ns ? full_chunks(spool) : 0;
    for (guint high = full_chunks(spool); low + 1 < high;) {
        guint middle = (low + high) / 2;
        *(chunk_at(spool, middle)->extent.start_ns < ts_ns ? &low : &high) = middle;
    }
    return low;
}

void spool_seek(SpoolCursor *cursor, gint64 ts_ns) {
    const Spool *spool = cursor->spool;
    if (!spool || !spool->count)
        return;
    g_assert(spool->ordered && !cursor->within);
    guint chunk = chunk_before(spool, ts_ns);
    gboolean is_loaded = cursor->chunk_start && cursor->next_chunk == chunk + 1;
    if (!is_loaded && !load_chunk(cursor, chunk))
        return;
    /* The search has no branch to mispredict. */
    size_t low = 0;
    for (size_t left = (cursor->chunk_end - cursor->chunk_start) / spool->record_size; left > 1;
         left -= left / 2)
        low += time_of(cursor->chunk_start + (low + left / 2) * spool->record_size) < ts_ns
                   ? left / 2
                   : 0;
    cursor->at = cursor->chunk_start + low * spool->record_size;
}
