/* A sequence of fixed-size records that each start with a gint64 timestamp.
 * Only the last chunk is in memory; the others are in a Scratch, which also keeps any failure.
 *
 * Read it through a SpoolCursor. */
#pragma once

#include "base/interval.h"
#include "base/scratch.h"

enum { SPOOL_CHUNK_RECORDS = 1024 };

typedef struct {
    gint64 offset;   /* in the Scratch */
    Interval extent; /* of its timestamps, so that a reader can pass over it */
} SpoolChunk;

typedef struct {
    Scratch *scratch;
    size_t record_size;
    gint64 count;
    Interval extent;  /* of the timestamps */
    gboolean ordered; /* no timestamp is below an earlier one */
    GArray *chunks;   /* SpoolChunk: the full ones */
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
/* Sorts by timestamp, keeping the order of equals. See spool_sort.h. */
void spool_sort(Spool *spool);

typedef struct {
    const Spool *spool;
    const GArray *within; /* Interval; NULL for every record */
    guint next_chunk;
    guint8 *buffer;
    const guint8 *at; /* the records that are next, up to `end` */
    const guint8 *end;
    const guint8 *chunk_start; /* NULL until one is loaded */
    const guint8 *chunk_end;
} SpoolCursor;

/* A NULL spool reads as empty. */
static inline SpoolCursor spool_cursor(const Spool *spool) {
    return (SpoolCursor){.spool = spool};
}
/* Reads only the records whose time lies in one of `intervals`, ends included, and no chunk that
 * holds none. The intervals are in order and apart, and must outlast the cursor. */
static inline SpoolCursor spool_cursor_within(const Spool *spool, const GArray *intervals) {
    return (SpoolCursor){.spool = spool, .within = intervals};
}
/* How many records that would read. It reads only the chunks at the intervals' ends. */
gint64 spool_count_within(const Spool *spool, const GArray *intervals);
void spool_cursor_clear(SpoolCursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpoolCursor, spool_cursor_clear)

/* In a sorted spool, goes to the last record before `ts_ns`, which gives the value that holds
 * then; without one, to the first. Not for a cursor within intervals. */
void spool_seek(SpoolCursor *cursor, gint64 ts_ns);

/* Finds the next records, which without `within` are a whole chunk; FALSE at the end. */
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
