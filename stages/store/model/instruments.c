#include "stages/store/model/instruments.h"

void source_add_hitch(Source *source, Interval time, const char *process, const char *cause) {
    source->extent = interval_hull(source->extent, time);
    database_run(source->store->database, "INSERT INTO hitch VALUES (?, ?, ?, ?, ?)", "illss",
                 source->id, time.start_ns, interval_length(time), process, cause);
}

void source_add_frame_rate(Source *source, Interval time, double fps, double gpu_percent) {
    source->extent = interval_hull(source->extent, time);
    database_run(source->store->database, "INSERT INTO frame_rate VALUES (?, ?, ?, ?, ?)", "illdd",
                 source->id, time.start_ns, interval_length(time), fps, gpu_percent);
}

void source_add_idle_wake(Source *source, int cpu, gint64 ts_ns, gint64 dur_ns) {
    interval_include(&source->extent, ts_ns);
    database_run(source->store->database, "INSERT INTO idle_wake VALUES (?, ?, ?, ?)", "iill",
                 source->id, cpu, ts_ns, dur_ns);
}

void source_add_state_total(Source *source, const char *subject, const char *state, gint64 rows,
                            gint64 dur_ns) {
    database_run(source->store->database, "INSERT INTO state_total VALUES (?, ?, ?, ?, ?)", "issll",
                 source->id, subject, state, rows, dur_ns);
}
