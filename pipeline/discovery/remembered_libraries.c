#include "pipeline/discovery/remembered_libraries.h"

static GVariant *list_libraries(gpointer memo, const char *path) {
    g_autofree char *key = file_memo_key(memo, "libraries", (const char *const[]){path, NULL});
    GVariant *listing = file_memo_find(memo, key, LIBRARY_LISTING);
    if (!listing) {
        listing = g_variant_ref_sink(library_listing_make(path));
        file_memo_add(memo, key, listing);
    }
    return listing;
}

void libraries_use_memo(LibraryIndex *index, FileMemo *memo) {
    if (index)
        library_index_set_lister(index, list_libraries, memo);
}
