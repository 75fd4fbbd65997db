/* Two analysed runs side by side, as tables and charts that the report writers render like any
 * run's. */
#pragma once

#include "charts/chart.h"
#include "stages/store/model/store.h"
#include "stages/store/results/run_result.h"

enum { BEFORE, AFTER, SIDES };

extern const char *const side_names[SIDES];

typedef struct {
    Database *database;
    RunResult *result;
    GPtrArray *charts;   /* Chart * */
    GHashTable *metrics; /* for side_metric() */
} Side;

typedef struct {
    Side sides[SIDES];
    Store *store;      /* gets the tables */
    GPtrArray *charts; /* Chart *: those that were made */
} Comparison;

/* Borrows the databases. Fills in the store's properties, issues, tables and charts. */
Comparison *comparison_make(Database *before, Database *after, Store *store, GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* For the files of this folder. */
const Metric *side_metric(const Side *side, const char *name, const char *scope);
/* Takes the chart, which goes beside the tables of `section`. */
void comparison_add_chart(Comparison *comparison, const char *section, Chart *chart);
void compare_movers(Comparison *comparison);
void compare_residencies(Comparison *comparison);
void compare_charts(Comparison *comparison);
