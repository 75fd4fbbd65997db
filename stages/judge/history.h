/* The history in memory: series, their builds in order, and their runs. Labels and values are read
 * on demand. All text is interned, so equal texts have equal addresses. */
#pragma once

#include "stages/store/results/run_result.h"

#include "stages/judge/build.h"
#include "stages/judge/series_labels.h"

typedef struct {
    const char *name;
    const char *labels[SERIES_LABELS]; /* "" where it has none */
    GPtrArray *builds;                 /* Build *, oldest first */
    GHashTable *by_name;
} BuildSeries;

/* What many values have in common. */
typedef struct {
    const char *unit;
    Better better;
    gboolean overall;
    const char *fingerprint;
} Shape;

typedef struct {
    double value;
    double coverage;
    const Shape *shape; /* NULL when the run has no such value */
} Reading;

/* A metric and one of its scopes, over the whole span or in a phase. */
typedef struct {
    gint64 id;
    const char *name;
    const char *scope;
    const char *phase; /* NULL for the whole span */
    Reading *readings; /* by the run's index; NULL until history_preload() */
} Subject;

typedef struct {
    Database *database;
    GPtrArray *series;    /* BuildSeries *, in natural order of their names */
    GHashTable *runs;     /* id -> PastRun * */
    GHashTable *shapes;   /* id -> Shape * */
    GHashTable *subjects; /* a metric and a phase -> GPtrArray of Subject * */
    Query *one_reading;
    Query *run_labels;
    GStringChunk *texts;
} History;

/* Borrows `database`, in which failures show. */
History *history_load(Database *database);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* Subject *: each scope that the metric has ever had, in natural order. `phase` can be NULL. */
const GPtrArray *history_subjects(History *history, const char *metric, const char *phase);
/* NULL when the history never had it. */
const Subject *history_subject(History *history, const char *metric, const char *scope,
                               const char *phase);
/* Makes history_read() fast for a subject that will be read in most runs. */
void history_preload(History *history, Subject *subject);
Reading history_read(History *history, const Subject *subject, const PastRun *run);

/* "main/pixel8/battle". */
char *series_name(const char *const *labels);
/* The newest that is not void, or NULL. */
Build *series_newest(const BuildSeries *series);

static inline gboolean shapes_compare(const Shape *a, const Shape *b) {
    return a->unit == b->unit &&
           (a->fingerprint == b->fingerprint || fingerprints_match(a->fingerprint, b->fingerprint));
}

/* With scenario and build, given or not. */
GTree *history_labels(History *history, PastRun *run);
/* Those of the build's last run. */
GTree *build_labels(History *history, const Build *build);
/* "" when it has none. */
const char *build_label(History *history, const Build *build, const char *key);
