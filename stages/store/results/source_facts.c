#include "stages/store/results/source_facts.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(source_fact,
              "format TEXT, file TEXT, content TEXT, measured INT, trim TEXT, marked INT,"
              " span REAL, answered REAL, corrupt_file TEXT, corrupt TEXT, truncated_file TEXT,"
              " truncated TEXT, empty TEXT, app TEXT, app_nearest TEXT, app_launched INT,"
              " app_lived REAL, app_died REAL, app_active REAL, has_clock INT, app_killed TEXT");

static const char *shared_text(Query *row, int column, GStringChunk *texts) {
    const char *text = query_text(row, column);
    return g_string_chunk_insert_const(texts, text ? text : "");
}

SourceFacts source_facts_at(Query *row, GStringChunk *texts) {
    SourceFacts facts;
    int column = 0;
    facts.format = shared_text(row, column++, texts);
    facts.file = shared_text(row, column++, texts);
    facts.content = shared_text(row, column++, texts);
    facts.measured = sqlite3_column_int(row, column++);
    facts.trim = shared_text(row, column++, texts);
    facts.marked = sqlite3_column_int(row, column++);
    facts.span = query_double(row, column++);
    facts.answered = query_double(row, column++);
    facts.corrupt.file = shared_text(row, column++, texts);
    facts.corrupt.message = shared_text(row, column++, texts);
    facts.truncated.file = shared_text(row, column++, texts);
    facts.truncated.message = shared_text(row, column++, texts);
    facts.empty = shared_text(row, column++, texts);
    facts.app = shared_text(row, column++, texts);
    facts.app_nearest = shared_text(row, column++, texts);
    facts.app_launched = sqlite3_column_int(row, column++);
    facts.app_lived = query_double(row, column++);
    facts.app_died = query_double(row, column++);
    facts.app_active = query_double(row, column++);
    facts.has_clock = sqlite3_column_int(row, column++);
    facts.app_killed = shared_text(row, column, texts);
    return facts;
}

void source_facts_save(Database *database, const SourceFacts *facts) {
    table_insert(database, &source_fact_table, SOURCE_FACT_VALUES(facts));
}

void source_facts_load(Database *database, GArray *all, GStringChunk *texts) {
    g_autoptr(Query) rows =
        database_query(database, "SELECT " SOURCE_FACT_COLUMNS " FROM source_fact");
    while (database_next(database, rows)) {
        SourceFacts facts = source_facts_at(rows, texts);
        g_array_append_val(all, facts);
    }
}
