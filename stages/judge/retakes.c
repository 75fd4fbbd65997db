#include "stages/judge/retakes.h"

/* The hash of what the subject ?1 was measured from in each run. A file that is added to a run
 * changes the run's hash, but not that of the subject's source. */
#define RECORDINGS                                                                                 \
    "WITH recording AS NOT MATERIALIZED (SELECT run.id, run.build, coalesce((SELECT content FROM " \
    "source"                                                                                       \
    " WHERE source.run = run.id AND instr(fingerprint, 'source=' || format || ';')), run.content)" \
    " AS content FROM run CROSS JOIN reading ON reading.subject = ?1 AND reading.run = run.id"     \
    " CROSS JOIN shape ON shape.id = reading.shape) "

void retakes_await(Judge *judge, const Build *build, const Subject *subject) {
    database_run(judge->history->database,
                 RECORDINGS "INSERT OR IGNORE INTO suspicion SELECT ?1, build, content"
                            " FROM recording WHERE build = ?2 AND content NOT NULL",
                 subject->id, build->id);
}

/* PastRun * */
static GHashTable *find_retakes(History *history, const Subject *subject) {
    GHashTable *runs = g_hash_table_new(NULL, NULL);
    g_autoptr(Query) rows =
        database_query(history->database,
                       RECORDINGS "SELECT id FROM recording"
                                  " WHERE build IN (SELECT build FROM suspicion WHERE subject = ?1)"
                                  " AND content NOT IN (SELECT content FROM suspicion"
                                  " WHERE subject = ?1 AND build = recording.build)",
                       subject->id);
    while (database_next(history->database, rows))
        g_hash_table_add(runs, g_hash_table_lookup(
                                   history->runs, GSIZE_TO_POINTER(sqlite3_column_int64(rows, 0))));
    return runs;
}

void retakes_apply(Judge *judge, const Rule *rule, const Subject *subject, Timeline *timeline) {
    g_autoptr(GHashTable) retakes = find_retakes(judge->history, subject);
    for (guint i = 0; g_hash_table_size(retakes) && i < timeline->valued->len; i++) {
        const GPtrArray *all = ((const Build *)timeline->valued->pdata[i])->runs;
        g_autoptr(GPtrArray) later = g_ptr_array_new();
        for (guint j = 0; j < all->len; j++)
            if (g_hash_table_contains(retakes, all->pdata[j]))
                g_ptr_array_add(later, all->pdata[j]);
        double value = later->len ? runs_value(judge, rule, subject, later, NULL).value : NAN;
        if (isnan(value))
            continue;
        BuildPoint *point = &g_array_index(timeline->points, BuildPoint, i);
        point->value = value;
        point->rerecorded = TRUE;
    }
}
