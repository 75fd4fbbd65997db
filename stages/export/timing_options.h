/* What an export of timing holds, and in which form. */
#pragma once

#include "base/interval.h"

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

typedef struct {
    gboolean as_json;
    gboolean fields[TIMING_FIELDS];
    gint64 part_size; /* in scopes; 0 for one file */

    /* What selects scopes. */
    char **threads; /* ids, or names with wildcards; NULL for all */
    Interval time;  /* a scope that overlaps it is kept whole */
    gboolean metadata_only;
} TimingOptions;
