/* Writes the events of a closed store as the rows of the tables that have `write_rows`. */
#pragma once

#include "stages/store/model/store.h"

/* Makes the empty file at `path` a capture.db that has only those tables. It only reads the
 * events, so it can run beside the modules. */
gboolean event_rows_write(const Store *store, const char *path, GError **error);
