#include "stages/store/model/monotonic_clock.h"

void source_add_clock_reading(Source *source, gint64 monotonic_ns, gint64 boot_ns) {
    database_run(source->store->database, "INSERT INTO clock_reading VALUES (?, ?, ?)", "ill",
                 source->id, monotonic_ns, boot_ns);
}

Interval source_monotonic_offsets(const Source *source, Interval monotonic) {
    const gint64 near_ns = 60 * NS_PER_S;
    Database *database = source->store->database;
    g_autoptr(Query) offsets =
        database_query(database,
                       "SELECT boot_ts - monotonic_ts FROM clock_reading"
                       " WHERE source = ? OR monotonic_ts BETWEEN ? AND ?",
                       "ill", source->id, monotonic.start_ns - near_ns, monotonic.end_ns + near_ns);
    Interval range = INTERVAL_NONE;
    while (database_next(database, offsets))
        if (time_is_valid(sqlite3_column_int64(offsets, 0)))
            interval_include(&range, sqlite3_column_int64(offsets, 0));
    return range;
}
