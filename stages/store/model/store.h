/* Everything known about one run, on its way to capture.db.
 *
 *   1. Parsers feed sources (intake.h, then sched.h, tracks.h, slices.h, stacks.h, tasks.h).
 *   2. store_close_input() puts events in time order and ties them to threads. They are read-only
 *      from then on.
 *   3. store_start_saving() (saving.h) copies the events to SQLite on its own thread, while
 *      modules read them through cursors and add results (metric.h, table.h, saved_charts.h).
 *   4. store_finish_saving() joins the two halves, and store_commit() puts the file in place.
 *
 * Functions that only add data return nothing: the first failure is kept for store_check(). */
#pragma once

#include "base/names.h"
#include "base/scratch.h"
#include "stages/store/db/database.h"

typedef struct Source Source;
typedef struct Saving Saving;

typedef struct {
    /* Every table but the big ones of events. After store_finish_saving(), those too. */
    Database *database;
    Names *names;
    Scratch *scratch;
    GPtrArray *sources;    /* Source *, in the order added; none that failed */
    GArray *threads;       /* Thread, by id (tasks.h) */
    GArray *processes;     /* Process, by id */
    gboolean times_events; /* keep each kernel event's time, so that a trim can count them */
    int sources_added;
    int tracks_added;
    int slice_tracks_added;
    gint64 slices_added;
    guint32 argument_sets_added;
    Saving *saving;
} Store;

gboolean store_check(Store *store, GError **error);

/* The text as UTF-8, which lasts as long as the store. Equal texts are one address. */
static inline const char *store_text(Store *store, Text text) {
    return names_text(store->names, names_intern(store->names, text));
}

void store_set_label(Store *store, const char *key, const char *value);
/* A fact about the run as a whole, such as its name. */
void store_set_property(Store *store, const char *key, const char *value);
