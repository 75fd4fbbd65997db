/* A SQLite connection that remembers its first failure, so that a run of statements needs one
 * check at its end. After a failure, statements do nothing and queries return no rows. */
#pragma once

#include <glib.h>
#include <sqlite3.h>

typedef struct Database Database;
typedef sqlite3_stmt Query;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, sqlite3_finalize)

/* `flags` are SQLITE_OPEN_*. An empty path is a private temporary database, and any other a
 * file. A connection belongs to one thread at a time, and waits two minutes for another's lock. */
Database *database_open(const char *path, int flags, GError **error);
/* A private temporary database with the same contents. */
Database *database_copy(Database *source, GError **error);
void database_attach(Database *database, const char *path, const char *name);
void database_close(Database *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_close)

sqlite3 *database_handle(Database *database);
gboolean database_check(Database *database, GError **error);

/* Runs statements built with sqlite3_mprintf, in which %Q quotes a value and "%w" a name. */
void database_exec(Database *database, const char *format, ...);

/* These three bind one argument for each letter of `types`:
 * i int, l gint64, d double (NaN is NULL), s const char * (can be NULL), b GArray * as a blob. */

/* Runs a statement that returns no rows. `sql` must be a literal: it is prepared once and found
 * again by its address. Returns the last inserted rowid. */
gint64 database_run(Database *database, const char *sql, const char *types, ...);
/* Starts a query, to be read with database_next(). Text arguments are copied. */
Query *database_query(Database *database, const char *sql, const char *types, ...);
/* The first column of the first row, or 0. */
gint64 database_int(Database *database, const char *sql, const char *types, ...);

/* Steps to the next row; FALSE at the end or on failure. */
gboolean database_next(Database *database, Query *query);

/* NULL for SQL's NULL. Valid until the next step. */
static inline const char *query_text(Query *query, int column) {
    return (const char *)sqlite3_column_text(query, column);
}
/* A copy in `texts`, in which SQL's NULL is the empty string. */
const char *query_keep(Query *query, int column, GStringChunk *texts);
/* NaN for SQL's NULL. */
double query_double(Query *query, int column);
/* The index of the column's text among `words`. The last stands for any that is not known. */
guint query_choice(Query *query, int column, const char *const *words, guint count);
