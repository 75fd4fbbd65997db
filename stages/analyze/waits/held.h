/* Random access to a sorted spool whose records each hold until the next. */
#pragma once

#include "stages/store/model/spool.h"

enum { HELD_RECORD_BYTES = 16 };

/* Starts zeroed. Reading on in time order needs no search. */
typedef struct {
    SpoolCursor cursor;
    Interval time;    /* for which `record` holds, less its end */
    gboolean is_set;  /* FALSE before the first record */
    gint64 record[2]; /* its bytes */
} Held;

/* Copies the record that holds at the time to `record`, which stays as it is before the first.
 * Returns when the next begins, or TIME_LIMIT_NS. The spool can be NULL. */
gint64 held_at(Held *held, const Spool *spool, gint64 ts_ns, void *record);
/* The record after that one, or NULL. */
static inline const void *held_next(Held *held) {
    return spool_peek(&held->cursor);
}
static inline void held_clear(Held *held) {
    spool_cursor_clear(&held->cursor);
}
