#include "stages/store/model/symbol_searches.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(symbol_search, "source INT, path TEXT, build_id TEXT, file_offset INT, size INT,"
                             " stamp INT, file TEXT, outcome TEXT");

void source_add_symbol_search(Source *source, const SymbolSearch *search) {
    table_insert(source->store->database, &symbol_search_table, source->id, search->path,
                 search->build_id, (gint64)search->file_offset, (gint64)search->size,
                 sql_int_if(!search->met_damage, search->stamp), search->file, search->outcome);
}
