/* history.db as a file: its identity, tables and migrations. docs/verdicts.md describes it. */
#pragma once

#include "stages/store/db/file_format.h"

extern const FileFormat history_format;

/* Both return a database of the current version, inside a transaction. Closing it without
 * history_commit() undoes everything. A file of another program or a newer version is refused. */

/* Creates the file if need be, and waits for any other job that is writing to it. */
Database *history_begin(const char *path, GError **error);
/* A private copy, which is empty when `path` is NULL or does not exist. */
Database *history_begin_copy(const char *path, GError **error);

gboolean history_commit(Database *database, GError **error);

/* Gives the view `metric` a column for each label that has been recorded. */
void history_update_view(Database *database);
