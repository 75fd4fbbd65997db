/* Draws a run's reports from its committed capture.db, and from nothing else. */
#pragma once

#include <glib.h>

typedef struct {
    guint outputs;   /* a set of OutputKind */
    const char *key; /* from report_cache_key() */
} ReportOptions;

/* Writes them beside the database at `path`, and lists them in it. With a `folder`, writes them
 * there instead, and leaves the database alone. One that fails does not stop the others. */
gboolean run_reports_write(const char *path, const char *folder, const ReportOptions *options,
                           GError **error);
