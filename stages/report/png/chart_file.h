/* Charts as PNG files. */
#pragma once

#include "charts/png.h"

typedef struct {
    const Chart *chart;
    const GPtrArray *stack; /* Chart *: an overview, drawn when `chart` is NULL */
    ChartPage page;
    const char *path; /* below the folder */
    GError *failure;  /* used while writing */
    gboolean written;
} ChartFile;

/* "charts/NAME.png", for a name that is safe in a path. */
char *chart_file_path(const char *name);
/* Writes each ChartFile that it can, several at once, and reports the first that failed. */
gboolean chart_files_write(GArray *files, const char *folder, GError **error);
