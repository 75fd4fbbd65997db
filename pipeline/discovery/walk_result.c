#include "pipeline/discovery/walk_result.h"

#include "stages/store/results/run_result.h"

void walk_skip(Walk *walk, const char *path, const char *reason) {
    g_autofree char *valid_path = g_utf8_make_valid(path, -1);
    g_autofree char *valid_reason = g_utf8_make_valid(reason, -1);
    KeyValue entry = {g_string_chunk_insert(walk->texts, valid_path),
                      g_string_chunk_insert_const(walk->texts, valid_reason)};
    g_array_append_val(walk->skipped, entry);
}
