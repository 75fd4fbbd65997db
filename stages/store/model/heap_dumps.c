#include "stages/store/model/heap_dumps.h"

gint64 source_add_heap_dump(Source *source, gboolean all_records, gboolean all_maps) {
    return database_run(source->store->database, "INSERT INTO heap_dump VALUES (NULL, ?, ?, ?, ?)",
                        "isii", source->id, source->path, all_records, all_maps);
}

void source_add_heap_backtrace(Source *source, gint64 dump, const HeapBacktrace *backtrace) {
    database_run(source->store->database, "INSERT INTO heap_record VALUES (?, ?, ?, ?, ?)", "lssll",
                 dump, backtrace->library, backtrace->frames, backtrace->bytes,
                 backtrace->allocations);
}
