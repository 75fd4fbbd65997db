/* Takes a spool's records out in time order, keeping the order of equals. For a spool that is read
 * only once, this saves what spool_sort() would write. Only the chunks that overlap in time are in
 * memory. */
#pragma once

#include "base/pile.h"
#include "stages/store/model/spool.h"

typedef struct LoadedChunk LoadedChunk;

typedef struct {
    Spool spool;
    const guint8 *at; /* the records that are next, up to `end` */
    const guint8 *end;

    GArray *waiting;     /* HeapEntry: each chunk's earliest time and number, sorted */
    guint loaded_count;  /* of those */
    LoadedChunk *chunks; /* by number */
    Pile runs;           /* HeapEntry: a heap of the loaded chunks' stretches that are in order */
    LoadedChunk *spent;  /* holds `at`, and is freed after it */
} SortedCursor;

/* Takes over the records, and leaves the spool zeroed. */
SortedCursor sorted_cursor(Spool *spool);
void sorted_cursor_clear(SortedCursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SortedCursor, sorted_cursor_clear)

gboolean sorted_cursor_refill(SortedCursor *cursor);

/* NULL at the end. It is valid until the next call. */
static inline const void *sorted_next(SortedCursor *cursor) {
    if (cursor->at == cursor->end && !sorted_cursor_refill(cursor))
        return NULL;
    const void *record = cursor->at;
    cursor->at += cursor->spool.record_size;
    return record;
}
