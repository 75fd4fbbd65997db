/* A capture.db lists the reports that were drawn from it, in its `output` table, with the key under
 * which they were. That is all that changes in it after it is committed. */
#pragma once

#include "stages/store/db/database.h"

/* A hash of what reports depend on besides their database: the program (run_cache_environment()),
 * the fonts, and which outputs are wanted. */
char *report_cache_key(const char *environment, guint outputs);

/* Whether the reports were drawn under that key, and `folder` still has them all. */
gboolean report_cache_holds(Database *database, const char *folder, const char *key);

/* Lists `written` (KeyValue: kind and path) in the database at `path`, and removes the files that
 * it listed before and no longer does. A NULL `key` says that some are missing. A database of an
 * earlier version is left as it is. */
gboolean report_cache_record(const char *path, const GArray *written, const char *key,
                             GError **error);

/* The paths (char *) of the listed reports. None leads out of `folder`. */
GPtrArray *report_cache_files(Database *database, const char *folder);
