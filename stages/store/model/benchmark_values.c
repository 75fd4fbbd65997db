#include "stages/store/model/benchmark_values.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(benchmark_value,
              "source INT, test TEXT, metric TEXT, figure TEXT, value REAL, min REAL, max REAL,"
              " iterations INT, own INT, UNIQUE (test, metric, figure)");

gboolean source_add_benchmark_value(Source *source, const BenchmarkValue *value) {
    Database *database = source->store->database;
    gboolean taken =
        database_int(database,
                     "SELECT 1 FROM benchmark_value WHERE test = ? AND metric = ? AND figure = ?",
                     value->test, value->metric, value->figure) != 0;
    database_run(database,
                 "INSERT INTO benchmark_value VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT"
                 " DO UPDATE SET value = NULL WHERE value != excluded.value",
                 source->id, value->test, value->metric, value->figure, value->value, value->min,
                 value->max, value->iterations, value->is_own);
    return !taken;
}
