#include "stages/store/model/instruments.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(hitch_source, "source INT");
DECLARE_TABLE(state_total, "source INT, subject TEXT, state TEXT, rows INT, dur INT");

void source_recorded_hitches(Source *source) {
    table_insert(source->store->database, &hitch_source_table, source->id);
}

void source_add_hitch(Source *source, Interval time, const char *process, const char *cause) {
    source->extent = interval_hull(source->extent, time);
    Store *store = source->store;
    source_add_event(source, &hitch_events,
                     &(Hitch){time.start_ns, interval_length(time),
                              process ? store_text(store, text_of(process)) : NULL,
                              cause ? store_text(store, text_of(cause)) : NULL});
}

void source_add_frame_rate(Source *source, Interval time, double fps, double gpu_percent) {
    source->extent = interval_hull(source->extent, time);
    source_add_event(source, &frame_rate_events,
                     &(FrameRate){time.start_ns, interval_length(time), fps, gpu_percent});
}

void source_add_idle_wake(Source *source, int cpu, gint64 ts_ns, gint64 dur_ns) {
    source_add_event(source, &idle_wake_events, &(IdleWake){ts_ns, dur_ns, cpu});
}

void source_add_state_total(Source *source, const char *subject, const char *state, gint64 rows,
                            gint64 dur_ns) {
    table_insert(source->store->database, &state_total_table, source->id, subject, state, rows,
                 dur_ns);
}
