#include "stages/store/model/events.h"

EventTally *source_event(Source *source, Text name) {
    NameId id = names_intern(source->store->names, name);
    EventTally *tally = g_hash_table_lookup(source->event_index, GUINT_TO_POINTER(id));
    if (tally)
        return tally;
    tally = g_new(EventTally, 1);
    *tally = (EventTally){.name = id, .extent = INTERVAL_NONE};
    if (source->store->times_events)
        spool_init(&tally->times, source->store->scratch, sizeof(gint64));
    g_ptr_array_add(source->events, tally);
    g_hash_table_insert(source->event_index, GUINT_TO_POINTER(id), tally);
    return tally;
}

void event_tally_free(EventTally *tally) {
    spool_clear(&tally->times);
    g_free(tally);
}

void events_settle(Source *source) {
    for (guint i = 0; i < source->events->len; i++) {
        const EventTally *tally = source->events->pdata[i];
        source->extent = interval_hull(source->extent, tally->extent);
    }
}
