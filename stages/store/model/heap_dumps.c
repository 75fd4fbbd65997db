#include "stages/store/model/heap_dumps.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(heap_dump,
              "id INTEGER PRIMARY KEY, source INT, path TEXT, all_records INT, all_maps INT");
DECLARE_TABLE(heap_record, "dump INT, library TEXT, frames TEXT, bytes INT, allocations INT");
DECLARE_TABLE(heap_unnamed, "dump INT, path TEXT, held INT, bytes INT");

gint64 source_add_heap_dump(Source *source, gboolean all_records, gboolean all_maps) {
    return table_insert(source->store->database, &heap_dump_table, NULL, source->id, source->path,
                        all_records, all_maps);
}

void source_add_heap_backtrace(Source *source, gint64 dump, const HeapBacktrace *backtrace) {
    table_insert(source->store->database, &heap_record_table, dump, backtrace->library,
                 backtrace->frames, backtrace->bytes, backtrace->allocations);
}

void source_add_heap_unnamed(Source *source, gint64 dump, const HeapUnnamed *unnamed) {
    table_insert(source->store->database, &heap_unnamed_table, dump, unnamed->path, unnamed->held,
                 unnamed->bytes);
}
