#include "stages/store/model/poll_silences.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(poll_silence, "source INT, ts INT, dur INT");

void source_add_silence(Source *source, Interval time) {
    table_insert(source->store->database, &poll_silence_table, source->id, time.start_ns,
                 interval_length(time));
}

GArray *source_silences(const Source *source) {
    Database *database = source->store->database;
    GArray *silences = g_array_new(FALSE, FALSE, sizeof(Interval));
    g_autoptr(Query) rows = database_query(
        database, "SELECT ts, ts + dur FROM poll_silence WHERE source = ? ORDER BY ts", source->id);
    while (database_next(database, rows)) {
        Interval time = {sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1)};
        g_array_append_val(silences, time);
    }
    return silences;
}
