#include "stages/store/db/user_query.h"

#include "base/error.h"

/* SQLite calls ATTACH and BEGIN read-only, and the first can create a file. */
static int allow_reading(G_GNUC_UNUSED void *unused, int action, const char *first,
                         const char *second, G_GNUC_UNUSED const char *schema,
                         G_GNUC_UNUSED const char *trigger) {
    gboolean sets_pragma = action == SQLITE_PRAGMA && second && !g_str_has_prefix(first, "table_");
    return sets_pragma || action == SQLITE_ATTACH || action == SQLITE_DETACH ||
                   action == SQLITE_TRANSACTION || action == SQLITE_SAVEPOINT
               ? SQLITE_DENY
               : SQLITE_OK;
}

static gboolean prepare(sqlite3 *handle, const char *sql, Query **query, GError **error) {
    const char *rest = NULL;
    int code = sqlite3_prepare_v2(handle, sql, -1, query, &rest);
    if (code == SQLITE_AUTH || (*query && !sqlite3_stmt_readonly(*query)))
        return FAIL(error, ERROR_USAGE, "a query can only read");
    if (code != SQLITE_OK) {
        const char *problem = sqlite3_errmsg(handle);
        return FAIL(error, g_str_has_prefix(problem, "no such table") ? ERROR_EMPTY : ERROR_USAGE,
                    "%s", problem);
    }
    if (!*query)
        return FAIL(error, ERROR_USAGE, "the query is empty");
    g_autoptr(Query) second = NULL;
    return (sqlite3_prepare_v2(handle, rest, -1, &second, NULL) == SQLITE_OK && !second) ||
           FAIL(error, ERROR_USAGE, "a query is one statement; use WITH for steps");
}

Query *user_query_prepare(Database *database, const char *sql, GError **error) {
    sqlite3 *handle = database_handle(database);
    g_autoptr(Query) query = NULL;
    sqlite3_set_authorizer(handle, allow_reading, NULL);
    gboolean prepared = prepare(handle, sql, &query, error);
    sqlite3_set_authorizer(handle, NULL, NULL);
    return prepared ? g_steal_pointer(&query) : NULL;
}

gboolean user_query_next(Query *query, GError **error) {
    int code = sqlite3_step(query);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        g_set_error_literal(error, SPPIPE_ERROR, code == SQLITE_ERROR ? ERROR_USAGE : ERROR_IO,
                            sqlite3_errmsg(sqlite3_db_handle(query)));
    return code == SQLITE_ROW;
}
