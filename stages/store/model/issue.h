/* What was wrong with a run's data. Any issue makes the run degraded; a fatal one fails it. */
#pragma once

#include "stages/store/model/store.h"

typedef enum {
    ISSUE_TRUNCATED,
    ISSUE_CORRUPT,
    ISSUE_DATA_LOSS,
    ISSUE_EMPTY,
    ISSUE_UNSUPPORTED,
    ISSUE_UNALIGNED_CLOCK,
    ISSUE_MULTIPLEXED,
} IssueKind;

const char *issue_kind_name(IssueKind kind);

/* `path` is the capture file at fault, or "" for the run as a whole. */
void store_add_issue(Store *store, IssueKind kind, const char *path, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void store_add_fatal_issue(Store *store, IssueKind kind, const char *path, const char *message);
