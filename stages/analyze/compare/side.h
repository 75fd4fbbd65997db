/* One side of a comparison: one analysed run, or several repeats of the same thing. */
#pragma once

#include "stages/store/model/store.h"
#include "stages/store/results/change.h"
#include "stages/store/results/run_result.h"

typedef struct {
    Database *database;
    RunResult *result;
    GHashTable *metrics; /* for compared_metric() */
    /* The phase that the result's metrics are of, when the database's tables and charts are of
     * other time. Else NULL. */
    const char *lone_phase;
} ComparedRun;

typedef struct {
    const char *name;
    GPtrArray *runs;            /* ComparedRun *: at least one */
    const ComparedRun *typical; /* the one whose key numbers are nearest the side's */
    GPtrArray *charts;          /* Chart *: that run's */
} Side;

extern const char *const side_words[SIDES];

/* Borrows the name and each Database *. The runs' labels and issues go to `store`, as do the
 * reasons for leaving one out. `which` is BEFORE or AFTER, and `phase` can be NULL. */
gboolean side_load(Side *side, int which, const char *name, const GPtrArray *databases,
                   const char *phase, Store *store, GError **error);
void side_clear(Side *side);

static inline const ComparedRun *side_run(const Side *side, guint index) {
    return side->runs->pdata[index];
}

/* The lone_phase of any run, or NULL. */
const char *sides_lone_phase(const Side *sides);
/* Whether every run of both sides has that result table. */
gboolean sides_have(const Side *sides, const char *table);

const Metric *compared_metric(const ComparedRun *run, const char *name, const char *scope);
/* The format of the capture that a metric came from. */
char *metric_source_format(const Metric *metric);
/* Whether the metric of both runs is from one file, which serves every repeat in its folder. */
gboolean compared_runs_share(const ComparedRun *first, const ComparedRun *second,
                             const Metric *metric);
