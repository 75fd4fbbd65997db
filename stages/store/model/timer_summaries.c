#include "stages/store/model/timer_summaries.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(timer_summary,
              "source INT, name INT, count INT, total_ns REAL, self_ns REAL, median_ns REAL,"
              " max_ns REAL");

void source_add_timer_summary(Source *source, const TimerSummary *summary) {
    table_insert(source->store->database, &timer_summary_table, source->id, (gint64)summary->name,
                 summary->count, summary->total_ns, summary->self_ns, summary->median_ns,
                 summary->longest_ns);
}

GArray *source_timer_summaries(const Source *source) {
    Database *database = source->store->database;
    g_autoptr(Query) rows =
        database_query(database,
                       "SELECT name, total(count), sum(total_ns), sum(self_ns),"
                       " iif(count(*) = 1, median_ns, NULL), max(max_ns) FROM timer_summary"
                       " WHERE source = ? GROUP BY name",
                       source->id);
    GArray *summaries = g_array_new(FALSE, FALSE, sizeof(TimerSummary));
    while (database_next(database, rows)) {
        TimerSummary summary = {(NameId)sqlite3_column_int64(rows, 0),
                                sqlite3_column_int64(rows, 1),
                                query_double(rows, 2),
                                query_double(rows, 3),
                                query_double(rows, 4),
                                query_double(rows, 5)};
        g_array_append_val(summaries, summary);
    }
    return summaries;
}
