#include "stages/store/results/phase_facts.h"

#include <math.h>

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(phase_fact, "phase TEXT, format TEXT, trim TEXT, marked INT, span REAL,"
                          " answered REAL, app_lived REAL, app_died REAL, app_active REAL");

static const char *shared_text(Query *row, int column, GStringChunk *texts) {
    const char *text = query_text(row, column);
    return g_string_chunk_insert_const(texts, text ? text : "");
}

PhaseFacts phase_facts_at(Query *row, GStringChunk *texts) {
    return (PhaseFacts){
        shared_text(row, 0, texts), shared_text(row, 1, texts), shared_text(row, 2, texts),
        sqlite3_column_int(row, 3), query_double(row, 4),       query_double(row, 5),
        query_double(row, 6),       query_double(row, 7),       query_double(row, 8)};
}

SourceFacts phase_facts_apply(const PhaseFacts *own, SourceFacts whole) {
    whole.trim = own->trim;
    whole.marked = own->marked;
    whole.span = own->span;
    whole.answered = own->answered;
    /* Outside the phase a source can still tell that the app never ran, and nothing else. */
    if (isnan(own->app_lived) && !isnan(whole.app_lived))
        whole.app = "";
    whole.app_lived = own->app_lived;
    whole.app_died = own->app_died;
    whole.app_active = own->app_active;
    return whole;
}

void phase_facts_save(Database *database, const PhaseFacts *facts) {
    table_insert(database, &phase_fact_table, PHASE_FACT_VALUES(facts));
}

void phase_facts_load(Database *database, GArray *all, GStringChunk *texts) {
    g_autoptr(Query) rows =
        database_query(database, "SELECT " PHASE_FACT_COLUMNS " FROM phase_fact");
    while (database_next(database, rows)) {
        PhaseFacts facts = phase_facts_at(rows, texts);
        g_array_append_val(all, facts);
    }
}
