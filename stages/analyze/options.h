/* What the pipeline asks of an analysis. */
#pragma once

#include "stages/analyze/trim.h"
#include "stages/store/results/metric.h"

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
    GArray *phases;         /* NamedTrim; can be NULL */
    GPtrArray *clusters;    /* CpuGroup * (cpu/groups.h); NULL infers them */
    GPtrArray *modules;     /* const Module *; NULL: each one that has data */
    GPtrArray *needed;      /* const Module *: run as well, without complaint if they lack data */
    GPtrArray *charts;      /* char *: further charts, in the grammar of module_call.h */
    GArray *checked_scopes; /* KeyValue: a metric, and a scope pattern to keep whatever its rank */
    GArray *queries;        /* UserQuery; can be NULL. With any, the store must be saving */
} AnalyzeOptions;

/* What Store.times_events must be. */
static inline gboolean options_need_event_times(const AnalyzeOptions *options) {
    return trim_is_set(&options->trim) || (options->phases && options->phases->len);
}
