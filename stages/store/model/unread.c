#include "stages/store/model/unread.h"

#include "stages/store/db/declared_table.h"

#define STATE_KEY "unread"

DECLARE_TABLE(unread, "source TEXT, what TEXT, count INT");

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
    while (g_hash_table_iter_next(&entries, &what, &count)) {
        g_autofree char *valid_what = g_utf8_make_valid(what, -1);
        table_insert(source->store->database, &unread_table, source->path, valid_what,
                     *(gint64 *)count);
    }
    g_datalist_remove_data(&source->parser_state, STATE_KEY);
}

static void append_count(GString *line, gint64 count) {
    g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, count);
    for (size_t i = 0, size = strlen(digits); i < size; i++)
        g_string_append_printf(line, "%s%c", i && (size - i) % 3 == 0 ? "," : "", digits[i]);
}

char *unread_describe(Database *database) {
    enum { NAMED = 5 };
    /* A trace has dozens of kinds of kernel event, which would crowd out the rest. */
    g_autoptr(Query) rows =
        database_query(database, "SELECT what, sum(count) FROM unread GROUP BY what"
                                 " ORDER BY what GLOB 'ftrace.*', 2 DESC, what");
    GString *line = g_string_new(NULL);
    int kinds = 0;
    while (database_next(database, rows)) {
        if (++kinds > NAMED)
            continue;
        g_string_append_printf(line, "%s%s (", kinds > 1 ? ", " : "", query_text(rows, 0));
        append_count(line, sqlite3_column_int64(rows, 1));
        g_string_append_c(line, ')');
    }
    if (kinds > NAMED)
        g_string_append_printf(line, " and %d more", kinds - NAMED);
    return g_string_free(line, !kinds);
}
