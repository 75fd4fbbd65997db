/* The analyze stage: runs modules over a closed store, and leaves their results in it. */
#pragma once

#include "stages/analyze/module.h"
#include "stages/store/model/store.h"

typedef struct {
    gint64 start_ns; /* cut from the start, and from the end */
    gint64 end_ns;
    const char *marker; /* keep the time inside slices of this name; can be NULL */
    const char *until;  /* with it, keep from each marker to the next slice of this name */
} Trim;

static inline gboolean trim_is_set(const Trim *trim) {
    return trim->start_ns || trim->end_ns || trim->marker;
}

typedef enum { QUERY_LINE, QUERY_STEP, QUERY_BARS, QUERY_NO_CHART } QueryChart;

/* One of the config's `queries`. */
typedef struct {
    const char *name;
    const char *sql;
    char *place; /* where the SQL is written, for messages */
    QueryChart chart;
    gboolean gives_metric; /* its rows are a value, or a scope and a value, of query.NAME */
    const char *unit;
    Better better;
} UserQuery;

typedef struct {
    const char *app;  /* can be NULL */
    gint64 window_ns; /* 0: one second, and finer in the charts of a short capture */
    Trim trim;
    GPtrArray *clusters;    /* CpuGroup * (cpu/groups.h); NULL infers them */
    GPtrArray *modules;     /* const Module *; NULL: each one that has data */
    GPtrArray *needed;      /* const Module *: run as well, without complaint if they lack data */
    GPtrArray *charts;      /* char *: further charts, in the grammar of module_call.h */
    GArray *checked_scopes; /* KeyValue: a metric, and a scope pattern to keep whatever its rank */
    GArray *queries;        /* UserQuery; can be NULL. With any, the store must be saving */
} AnalyzeOptions;

Analysis *analysis_new(Store *store, const AnalyzeOptions *options);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

/* A module that fails, or a run with no metric at all, becomes a fatal issue in the store. */
void analysis_run(Analysis *analysis);
/* Chart *: all that analysis_run() made. They are in the store as well. */
const GPtrArray *analysis_charts(const Analysis *analysis);

/* One chart of several modules, in the grammar of module_call.h. Later ones overlay the first. */
Chart *analysis_plot(Analysis *analysis, const char *request, GError **error);
