/* A sequence of fixed-size records that each start with a gint64 timestamp.
 * Only the last chunk is in memory; the others are in a Scratch, which also keeps any failure. */
#pragma once

#include "base/interval.h"
#include "base/scratch.h"

enum { SPOOL_CHUNK_RECORDS = 1024 };

typedef struct {
    Scratch *scratch;
    size_t record_size;
    gint64 count;
    Interval extent;  /* of the timestamps */
    gboolean ordered; /* no timestamp is below an earlier one */
    GArray *chunks;   /* gint64: the offset of each full chunk */
    guint8 *tail;
    guint tail_count;
    guint tail_capacity;
} Spool;

void spool_init(Spool *spool, Scratch *scratch, size_t record_size);
/* Accepts a zeroed spool, and leaves one. */
void spool_clear(Spool *spool);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spool, spool_clear)

/* An array of Spool * by some number, with NULL where a number has none. */
GPtrArray *spools_new(void);
/* Finds or adds one. */
Spool *spools_get(GPtrArray *spools, int number, Scratch *scratch, size_t record_size);

void spool_make_room(Spool *spool);

/* Returns the new record, with its timestamp set, to be filled in before the next call. */
static inline void *spool_append(Spool *spool, gint64 ts_ns) {
    if (G_UNLIKELY(spool->tail_count == spool->tail_capacity))
        spool_make_room(spool);
    spool->ordered &= ts_ns >= spool->extent.end_ns;
    interval_include(&spool->extent, ts_ns);
    spool->count++;
    gint64 *record = (gint64 *)(spool->tail + spool->tail_count++ * spool->record_size);
    *record = ts_ns;
    return record;
}

/* Overwrites the record at `index` with one of the same timestamp. */
void spool_replace(Spool *spool, gint64 index, const void *record);
/* Sorts by timestamp, keeping the order of equals. Holds only the chunks that overlap in time. */
void spool_sort(Spool *spool);

typedef struct {
    const Spool *spool;
    guint next_chunk;
    guint8 *buffer;
    const guint8 *at;
    const guint8 *end;
} SpoolCursor;

/* A NULL spool reads as empty. */
static inline SpoolCursor spool_cursor(const Spool *spool) {
    return (SpoolCursor){.spool = spool};
}
void spool_cursor_clear(SpoolCursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpoolCursor, spool_cursor_clear)

/* Loads the next chunk; FALSE at the end. */
gboolean spool_cursor_refill(SpoolCursor *cursor);

/* The next record, left in place, or NULL at the end. It is valid until the next call. */
static inline const void *spool_peek(SpoolCursor *cursor) {
    return cursor->at != cursor->end || spool_cursor_refill(cursor) ? cursor->at : NULL;
}

static inline const void *spool_next(SpoolCursor *cursor) {
    const void *record = spool_peek(cursor);
    if (record)
        cursor->at += cursor->spool->record_size;
    return record;
}
