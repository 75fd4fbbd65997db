/* Feeds bytes to the parse stage, and reads the model back through SQL:
 *
 *     g_autoptr(Parsed) parsed = parsed_from(TEXT("metric,value\nload,4\n"), NULL);
 *     assert_rows(parsed, "SELECT name, value FROM own_value", "load|4.0");
 */
#pragma once

#include "stages/parse/parse.h"
#include "stages/store/model/intake.h"
#include "stages/store/model/saving.h"

typedef struct {
    Store *store;
    GError *error; /* why no source was made */
} Parsed;

/* `options` can be NULL. */
static inline Parsed *parsed_from(Text bytes, const ParseOptions *options) {
    Parsed *parsed = g_new0(Parsed, 1);
    parsed->store = store_new(g_get_tmp_dir(), NULL);
    g_autoptr(Container) container = container_new(input_from_memory(bytes.at, bytes.size));
    parse_container(parsed->store, container, "input", options ? options : &(ParseOptions){0},
                    &parsed->error);
    g_autofree char *never_written = g_build_filename(g_get_tmp_dir(), "parsed.db", NULL);
    g_assert_true(store_close_input(parsed->store, NULL) &&
                  store_start_saving(parsed->store, never_written, NULL) &&
                  store_finish_saving(parsed->store, NULL));
    return parsed;
}

static inline void parsed_free(Parsed *parsed) {
    store_free(parsed->store);
    g_clear_error(&parsed->error);
    g_free(parsed);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parsed, parsed_free)

/* Cells joined by "|" and rows by "; ". NULL is empty. */
static inline char *parsed_rows(const Parsed *parsed, const char *sql) {
    Database *database = parsed->store->database;
    GString *text = g_string_new(NULL);
    g_autoptr(Query) rows = database_query(database, sql);
    for (int row = 0; database_next(database, rows); row++) {
        g_string_append(text, row ? "; " : "");
        for (int column = 0; column < sqlite3_column_count(rows); column++)
            g_string_append_printf(text, "%s%s", column ? "|" : "",
                                   query_text(rows, column) ? query_text(rows, column) : "");
    }
    g_autoptr(GError) error = NULL;
    database_check(database, &error);
    g_assert_no_error(error);
    return g_string_free(text, FALSE);
}

#define assert_rows(parsed, sql, expected)                                                         \
    do {                                                                                           \
        g_assert_no_error((parsed)->error);                                                        \
        g_autofree char *found_rows = parsed_rows(parsed, sql);                                    \
        g_assert_cmpstr(found_rows, ==, expected);                                                 \
    } while (0)

#define assert_issues(parsed, kinds) assert_rows(parsed, "SELECT DISTINCT kind FROM issue", kinds)
#define assert_unread(parsed, counts)                                                              \
    assert_rows(parsed, "SELECT what, count FROM unread ORDER BY what", counts)
