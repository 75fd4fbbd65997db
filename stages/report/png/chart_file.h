/* Charts as PNG files. */
#pragma once

#include "charts/png.h"

typedef struct {
    const Chart *chart;
    const GPtrArray *stack; /* Chart *: an overview, drawn when `chart` is NULL */
    ChartPage page;
    const char *path; /* below the folder */
    GError *failure;  /* until it is checked */
    gboolean written;
} ChartFile;

/* "charts/NAME.png", for a name that is safe in a path. */
char *chart_file_path(const char *name);
/* Sets `written` or `failure`. */
void chart_file_write(ChartFile *image, const char *folder);
/* Takes the failures of each ChartFile, and reports the first. */
gboolean chart_files_check(GArray *files, GError **error);
/* Both, for several files at once. */
gboolean chart_files_write(GArray *files, const char *folder, GError **error);
