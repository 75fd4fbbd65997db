/* SQL that a user wrote. It can read, and nothing else. */
#pragma once

#include "stages/store/db/database.h"

/* Prepares the one statement in `sql`. A table that is not there is ERROR_EMPTY, and any other
 * mistake ERROR_USAGE. Neither counts as a failure of the database. */
Query *user_query_prepare(Database *database, const char *sql, GError **error);
/* FALSE at the end, or with `error` set. */
gboolean user_query_next(Query *query, GError **error);
