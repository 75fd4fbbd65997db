/* How often each kernel event occurred, whether or not its fields are understood. */
#pragma once

#include "stages/store/model/source.h"

typedef struct {
    NameId name;
    gint64 count;
    gboolean enabled; /* the capture shows that it was recorded, so a count of 0 is known */
    Interval extent;
    Spool times; /* bare timestamps, in file order; filled only under Store.times_events */
} EventTally;

/* Finds or adds the tally. Parsers keep it for events that they see often. */
EventTally *source_event(Source *source, Text name);

static inline void event_tally_add(EventTally *tally, gint64 ts_ns) {
    tally->count++;
    interval_include(&tally->extent, ts_ns);
    if (tally->times.scratch)
        spool_append(&tally->times, ts_ns);
}

void event_tally_free(EventTally *tally);
/* For source.c. */
void events_settle(Source *source);
