#include "stages/store/results/metric.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(metric, "name TEXT, scope TEXT, value REAL, unit TEXT, better TEXT, coverage REAL,"
                      " module TEXT, fingerprint TEXT, overall INT, headline INT");

static const char *const better_names[] = {"lower", "higher", "neither"};

const char *better_name(Better better) {
    return better_names[better];
}

void metric_save(Database *database, const Metric *metric) {
    table_insert(database, &metric_table, metric->name, metric->scope, metric->value, metric->unit,
                 better_name(metric->better), metric->coverage, metric->module, metric->fingerprint,
                 metric->overall, metric->headline);
}

void metrics_load(Database *database, GArray *metrics, GStringChunk *texts) {
    g_autoptr(Query) rows =
        database_query(database, "SELECT name, scope, value, unit, better, coverage,"
                                 " module, fingerprint, overall, headline FROM metric");
    while (database_next(database, rows)) {
        Metric metric = {
            .name = query_keep(rows, 0, texts),
            .scope = query_keep(rows, 1, texts),
            .value = query_double(rows, 2),
            .unit = query_keep(rows, 3, texts),
            .better = query_choice(rows, 4, better_names, G_N_ELEMENTS(better_names)),
            .coverage = query_double(rows, 5),
            .module = query_keep(rows, 6, texts),
            .fingerprint = query_keep(rows, 7, texts),
            .overall = sqlite3_column_int(rows, 8),
            .headline = sqlite3_column_int(rows, 9),
        };
        g_array_append_val(metrics, metric);
    }
}
