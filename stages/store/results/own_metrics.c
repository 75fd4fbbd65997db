#include "stages/store/results/own_metrics.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(own_value, "source INT, name TEXT, scope TEXT, value REAL, unit TEXT, better INT,"
                         " UNIQUE (name, scope)");

gboolean source_add_own_metric(Source *source, const OwnMetric *metric) {
    Database *database = source->store->database;
    gboolean taken = database_int(database, "SELECT 1 FROM own_value WHERE name = ? AND scope = ?",
                                  metric->name, metric->scope) != 0;
    database_run(database,
                 "INSERT INTO own_value VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE"
                 " SET value = NULL WHERE (value, unit, better) !="
                 " (excluded.value, excluded.unit, excluded.better)",
                 source->id, metric->name, metric->scope, metric->value, metric->unit,
                 (int)metric->better);
    return !taken;
}

GArray *source_own_metrics(const Source *source, GStringChunk *texts) {
    Database *database = source->store->database;
    g_autoptr(Query) rows = database_query(
        database,
        "SELECT name, scope, value, unit, better FROM own_value WHERE source = ? ORDER BY rowid",
        source->id);
    GArray *metrics = g_array_new(FALSE, FALSE, sizeof(OwnMetric));
    while (database_next(database, rows)) {
        OwnMetric metric = {query_keep(rows, 0, texts), query_keep(rows, 1, texts),
                            query_double(rows, 2), query_keep(rows, 3, texts),
                            (Better)sqlite3_column_int(rows, 4)};
        g_array_append_val(metrics, metric);
    }
    return metrics;
}
