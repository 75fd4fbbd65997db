/* What a module works with: the store, the options, and ways to hand in results. */
#pragma once

#include "base/error.h"
#include "stages/analyze/options.h"
#include "stages/analyze/phase.h"
#include "stages/store/model/tasks.h"
#include "stages/store/model/tracks.h"
#include "stages/store/results/table.h"

struct Analysis {
    Store *store;
    const AnalyzeOptions *options;
    Cache *cache; /* work that no trim changes, and so serves every phase */
    Phase *whole; /* of the options' trim: the one that is saved and presented */
    GPtrArray *charts;

    /* What is running. */
    Phase *phase;
    const Module *module;
    gboolean module_had_data;
    const Source *untimed; /* what the module now reads of it has no times */
};

/* Whether a correction of the metric's rule changes this value. See FINGERPRINT_CORRECTED. */
typedef enum { RULE_NEVER_CORRECTED, RULE_UNAFFECTED, RULE_CORRECTED } Correction;

static inline Correction corrected_if(gboolean changed) {
    return changed ? RULE_CORRECTED : RULE_UNAFFECTED;
}

typedef struct {
    const Source *source; /* NULL for a query, which can read them all */
    const char *name;
    const char *scope;
    double value; /* NaN adds nothing */
    double coverage;

    /* Optional. */
    const char *basis;      /* more "key=value" pairs for the fingerprint */
    const MetricInfo *info; /* in place of the module's, for a unit or direction from the data */
    gboolean overall;       /* it stands in for the overall value, which the run lacks */
    gboolean headline;      /* a key number even though it is not the overall value */
    const char *owner;      /* whose it is, where the scope does not say */
    const char *caveat;     /* why not to lean on it, as words that follow its name */
    Correction correction;
} Measure;

/* "rests on 3 windows" for `what` "window", or NULL when the count is `enough`. */
char *caveat_if_few(gint64 count, gint64 enough, const char *what);

/* "key=value", for a basis whose value comes from the data. */
char *basis_new(const char *key, const char *value);

/* For a module's `measure`. The metric must be among the running module's. */
void analysis_add_measure(Analysis *analysis, Measure measure);
#define analysis_add_metric(analysis, ...) analysis_add_measure((analysis), (Measure){__VA_ARGS__})

/* This and the next two are for its `present`.
 * `suffix` is NULL for the module's first table, and else follows its name and "_". */
Table *analysis_new_table(Analysis *analysis, const char *suffix, const char *title,
                          TableKind kind);

/* Takes the chart, which can be NULL or have no series. */
void analysis_add_chart(Analysis *analysis, Chart *chart);
/* Adds the running module's plot for no parameters, in the overview unless the rank is 0. */
gboolean analysis_add_plot(Analysis *analysis, int overview_rank, GError **error);

enum {
    OVERVIEW_FRAMES = 10,
    OVERVIEW_LOAD = 20,
    OVERVIEW_CPU_FREQ = 30,
    OVERVIEW_GPU_FREQ = 40,
    OVERVIEW_THERMAL = 50,
    OVERVIEW_POWER = 55,
};

enum { TOP_SCOPES = 20 };

/* For metrics with a scope per process, thread, function or timer: whether this one is kept.
 * `rank` is from 0. */
gboolean analysis_keeps(const Analysis *analysis, const char *metric, const char *scope,
                        guint rank);
/* Whether that is `app`'s process, one that Android started for it such as "app:render", or a
 * "process/thread" of either. `name` can be NULL. */
gboolean analysis_is_app(const Analysis *analysis, const char *name);
/* The stretch of time that load and frame rate are given for. */
gint64 analysis_window_ns(const Analysis *analysis);
/* Whether a check of a metric of that family, such as "timer.", has a scope that matches `scope`
 * and, unless that is NULL, not `other`. */
gboolean analysis_checks(const Analysis *analysis, const char *metric, const char *scope,
                         const char *other);
/* Whether the config names the running module. */
gboolean analysis_was_asked(const Analysis *analysis);
/* Whether the config names that module, or checks one of its metrics. */
gboolean analysis_wants(const Analysis *analysis, const Module *module);
/* The process's name, or the whole of `app` where the kernel kept only part of that. */
const char *analysis_process_name(const Analysis *analysis, ProcessId id);

/* "process/thread", or the thread's name alone when its process is not known. */
char *analysis_thread_label(const Analysis *analysis, ThreadId id);

static inline const Source *analysis_source(const Analysis *analysis, guint index) {
    return index < analysis->store->sources->len ? analysis->store->sources->pdata[index] : NULL;
}

static inline gboolean sources_share_clock(const Source *a, const Source *b) {
    return a == b || (a->clock == SOURCE_CLOCK_BOOT && b->clock == SOURCE_CLOCK_BOOT);
}

/* The source whose samples of that kind cover the most time, or NULL. */
const Source *analysis_source_with(const Analysis *analysis, TrackKind kind);
/* NULL when there is none. */
const Source *analysis_source_by_id(const Analysis *analysis, gint64 id);
/* For data that lies in the database alone: the source whose id `sql` selects first, or NULL. */
const Source *analysis_source_of_rows(const Analysis *analysis, const char *sql);
/* Under a trim, adds the issue that says that `what` has no times, and is given whole. A named
 * phase instead takes none of the module's further metrics from that source. */
void analysis_report_untrimmed(Analysis *analysis, const Source *source, const char *what);
