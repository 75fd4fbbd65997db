/* A build of one series in the history, and its runs. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 id;
    const char *name;
    guint index; /* from 0, series after series, so that a series' readings lie together */
    gboolean failed;
    GTree *labels; /* NULL until history_labels() */

    /* Set by the judge. */
    gboolean in_job;
    gboolean screened;    /* `unusable` has been worked out */
    const char *unusable; /* why none of its values counts, or NULL */
} PastRun;

typedef struct {
    const char *metric; /* "" for all */
    const char *phase;  /* "" for every phase and the whole span */
    const char *reason;
} Acceptance;

typedef struct {
    gint64 id;
    const char *name;
    gboolean labelled; /* else it is named after its captures' content */
    gboolean is_void;
    gint64 job;       /* the one that first saw it */
    gint64 time_us;   /* its runs' earliest `time`, or NO_TIME */
    GPtrArray *runs;  /* PastRun *, in the order recorded; never empty */
    GArray *accepted; /* Acceptance, the latest first; can be NULL */
} Build;
