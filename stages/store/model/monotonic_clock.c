#include "stages/store/model/monotonic_clock.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(clock_reading, "source INT, monotonic_ts INT, boot_ts INT");

void source_add_clock_reading(Source *source, gint64 monotonic_ns, gint64 boot_ns) {
    table_insert(source->store->database, &clock_reading_table, source->id, monotonic_ns, boot_ns);
}

Interval source_monotonic_offsets(const Source *source, Interval monotonic) {
    const gint64 near_ns = 60 * NS_PER_S;
    Database *database = source->store->database;
    g_autoptr(Query) offsets =
        database_query(database,
                       "SELECT boot_ts - monotonic_ts FROM clock_reading"
                       " WHERE source = ? OR monotonic_ts BETWEEN ? AND ?",
                       source->id, monotonic.start_ns - near_ns, monotonic.end_ns + near_ns);
    Interval range = INTERVAL_NONE;
    while (database_next(database, offsets))
        if (time_is_valid(sqlite3_column_int64(offsets, 0)))
            interval_include(&range, sqlite3_column_int64(offsets, 0));
    return range;
}
