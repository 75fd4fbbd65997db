#include "stages/store/results/run_phase.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(phase, "name TEXT, trim TEXT, duration REAL, occurrences INT");

void run_phase_save(Database *database, const RunPhase *phase) {
    table_insert(database, &phase_table, phase->name, phase->trim, phase->duration,
                 phase->occurrences);
}

static void run_phase_clear(gpointer phase) {
    g_array_unref(((RunPhase *)phase)->metrics);
}

GArray *run_phases_new(void) {
    GArray *phases = g_array_new(FALSE, FALSE, sizeof(RunPhase));
    g_array_set_clear_func(phases, run_phase_clear);
    return phases;
}

void run_phases_load(Database *database, GArray *phases, GStringChunk *texts) {
    g_autoptr(GHashTable) metrics = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Query) rows =
        database_query(database, "SELECT name, trim, duration, occurrences FROM phase");
    while (database_next(database, rows)) {
        RunPhase phase = {query_keep(rows, 0, texts), query_keep(rows, 1, texts),
                          query_double(rows, 2), sqlite3_column_int(rows, 3),
                          g_array_new(FALSE, FALSE, sizeof(Metric))};
        g_hash_table_insert(metrics, (gpointer)phase.name, phase.metrics);
        g_array_append_val(phases, phase);
    }
    if (phases->len)
        metrics_load_of_phases(database, metrics, texts);
}

const RunPhase *run_phases_find(const GArray *phases, const char *name) {
    for (guint i = 0; i < phases->len; i++)
        if (g_str_equal(g_array_index(phases, RunPhase, i).name, name))
            return &g_array_index(phases, RunPhase, i);
    return NULL;
}
