/* A capture's nested slices, as flat CSV rows or as one JSON tree to a line. */
#pragma once

#include "stages/export/timing_options.h"
#include "stages/store/model/store.h"

/* As in the CSV header. Ends with NULL. */
extern const char *const timing_field_names[TIMING_FIELDS + 1];

typedef struct {
    int parts;
    gint64 unfinished; /* scopes that were left out for having no end */
} TimingOutcome;

/* `path` can be "-" when there are no parts. Selecting no scope is an error, and writes nothing. */
gboolean timing_export(Store *store, const TimingOptions *options, const char *path,
                       TimingOutcome *outcome, GError **error);
/* "x.csv" for part 1, then "x_part2.csv". */
char *timing_part_path(const char *path, int part);
