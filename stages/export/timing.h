/* A capture's nested slices, as flat CSV rows or as one JSON tree to a line. */
#pragma once

#include "base/interval.h"
#include "stages/store/model/store.h"

typedef enum {
    FIELD_THREAD_ID,
    FIELD_NAME,
    FIELD_START,
    FIELD_END,
    FIELD_DURATION,
    FIELD_DEPTH,
    FIELD_METADATA,
    TIMING_FIELDS,
} TimingField;

/* As in the CSV header. Ends with NULL. */
extern const char *const timing_field_names[TIMING_FIELDS + 1];

typedef struct {
    gboolean as_json;
    gboolean fields[TIMING_FIELDS];
    gint64 part_size; /* in scopes; 0 for one file */

    /* What selects scopes. */
    char **threads; /* ids, or names with wildcards; NULL for all */
    Interval time;  /* a scope that overlaps it is kept whole */
    gboolean metadata_only;
} TimingOptions;

typedef struct {
    int parts;
    gint64 unfinished; /* scopes that were left out for having no end */
} TimingOutcome;

/* `path` can be "-" when there are no parts. Selecting no scope is an error, and writes nothing. */
gboolean timing_export(Store *store, const TimingOptions *options, const char *path,
                       TimingOutcome *outcome, GError **error);
/* "x.csv" for part 1, then "x_part2.csv". */
char *timing_part_path(const char *path, int part);
