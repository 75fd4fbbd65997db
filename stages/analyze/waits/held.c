#include "stages/analyze/waits/held.h"

#include <string.h>

static void take_next(Held *held) {
    const void *record = spool_next(&held->cursor);
    if (record)
        memcpy(held->record, record, HELD_RECORD_BYTES);
    held->is_set = record != NULL;
    held->time.start_ns = held->record[0];
}

static void find_end(Held *held) {
    const gint64 *next = held_next(held);
    held->time.end_ns = next ? *next : TIME_LIMIT_NS;
}

static gboolean is_past(const Held *held, gint64 ts_ns) {
    return ts_ns >= held->time.end_ns && held->time.end_ns != TIME_LIMIT_NS;
}

gint64 held_at(Held *held, const Spool *spool, gint64 ts_ns, void *record) {
    gboolean is_other = held->cursor.spool != spool || !spool;
    if (is_other) {
        held_clear(held);
        held->cursor = spool_cursor(spool);
    } else if (is_past(held, ts_ns)) {
        take_next(held);
        find_end(held);
    }
    if (is_other || ts_ns < held->time.start_ns || is_past(held, ts_ns)) {
        spool_seek(&held->cursor, ts_ns + 1);
        held->is_set = FALSE;
        held->time.start_ns = -TIME_LIMIT_NS;
        for (find_end(held); is_past(held, ts_ns); find_end(held))
            take_next(held);
    }
    if (held->is_set)
        memcpy(record, held->record, HELD_RECORD_BYTES);
    return held->time.end_ns;
}
