#include "stages/store/model/unread.h"

#define STATE_KEY "unread"

/* Names come from the capture, so a damaged one could give any number, of any length. */
enum { MAX_NAMES = 500, MAX_NAME_BYTES = 100 };

/* Name -> gint64 * */
static GHashTable *counts_of(Source *source) {
    GHashTable *counts = g_datalist_get_data(&source->parser_state, STATE_KEY);
    if (!counts) {
        counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        g_datalist_set_data_full(&source->parser_state, STATE_KEY, counts,
                                 (GDestroyNotify)g_hash_table_unref);
    }
    return counts;
}

static void add(Source *source, const char *name, gint64 count) {
    GHashTable *counts = counts_of(source);
    if (g_hash_table_size(counts) >= MAX_NAMES && !g_hash_table_contains(counts, name))
        name = "other";
    gint64 *total = g_hash_table_lookup(counts, name);
    if (!total) {
        total = g_new0(gint64, 1);
        g_hash_table_insert(counts, g_strdup(name), total);
    }
    *total += count;
}

void source_count_unread_of(Source *source, const char *kind, Text name, gint64 count) {
    char full[MAX_NAME_BYTES + 1];
    g_snprintf(full, sizeof full, "%s%s%.*s", kind, *kind ? "." : "",
               (int)MIN(name.size, MAX_NAME_BYTES), name.at);
    if (count > 0)
        add(source, full, count);
}

void source_count_unread(Source *source, Text what, gint64 count) {
    source_count_unread_of(source, "", what, count);
}

void source_save_unread(Source *source) {
    GHashTableIter entries;
    gpointer what = NULL;
    gpointer count = NULL;
    g_hash_table_iter_init(&entries, counts_of(source));
    while (g_hash_table_iter_next(&entries, &what, &count))
        store_add_unread(source->store, source->path, what, *(gint64 *)count);
    g_datalist_remove_data(&source->parser_state, STATE_KEY);
}

void store_add_unread(Store *store, const char *path, const char *what, gint64 count) {
    g_autofree char *valid_what = g_utf8_make_valid(what, -1);
    database_run(store->database, "INSERT INTO unread VALUES (?, ?, ?)", "ssl", path, valid_what,
                 count);
}
