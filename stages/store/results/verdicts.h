/* What the judge found, as plain data for the reports and the mail. No text and no array is NULL.
 * A number that does not exist is NaN. */
#pragma once

#include "stages/store/results/run_result.h"

/* CHECK_EXPECT stands for runs that are missing or unusable. It has no metric, and is no_data. */
typedef enum { CHECK_BUDGET, CHECK_REGRESSION, CHECK_EXPECT } CheckKind;

/* Worst first. */
typedef enum {
    VERDICT_FAIL,
    VERDICT_NO_DATA,
    VERDICT_SUSPECT, /* a first bad build under `confirm` */
    VERDICT_NO_BASELINE,
    VERDICT_IMPROVED,
    VERDICT_PASS,
} Verdict;

/* Something else that moved when a check failed: a metric, or a label. */
typedef struct {
    const char *metric; /* "label" for a label */
    const char *scope;  /* a label's key */
    const char *unit;
    double value;           /* NaN for a label */
    double baseline;        /* NaN for a label, and for a scope that the baseline lacks */
    const char *label_from; /* both are empty unless this is a label */
    const char *label_to;
    const char *phase; /* empty for the whole span */
} Cause;

typedef struct {
    const char *build;
    double value; /* NaN when the build has no usable one */
    gboolean failed;
    const char *run; /* of its repeats, the one nearest to the value; can be empty */
} TrendPoint;

typedef struct Check {
    CheckKind kind;
    Verdict verdict;
    const char *series; /* "battle", or "main/pixel8/battle" */
    GArray *labels;     /* KeyValue: those of branch, device and scenario that the series has */
    const char *build;  /* empty when there is none */
    gboolean stale;     /* there is a newer build, or this job had no run of this one */
    GPtrArray *runs;    /* const char *: the names of the runs behind the value */

    const char *metric;
    const char *scope;
    const char *phase; /* empty for the whole span */
    const char *unit;
    Better better;
    double value;
    double baseline; /* for a budget, the mean of the earlier builds that kept it */
    double min;      /* a budget's limits */
    double max;
    double detectable; /* the smallest change that would fail on its first night, in `unit` */

    const char *since;     /* of a failure or a suspect: the first bad build */
    const char *last_good; /* and the one before it; can be empty */
    const char *reason;    /* one line: why no data or baseline, a restart, drift; can be empty */
    GArray *causes;        /* Cause, the likeliest first */
    gboolean drifted;      /* it crept, so that no one build is to blame */
    /* The frames in the span that its causes add up over, and their mean in the baseline. NaN
     * unless frames filled that span. */
    double frames;
    double baseline_frames;

    /* The worst check of its series with the same first bad build and cause; NULL for that one. */
    const struct Check *leader;

    GArray *trend;   /* TrendPoint, oldest first: the latest builds, up to the judged one */
    double band_low; /* the values around the baseline that would not count as a change */
    double band_high;
} Check;

/* One of the config's `tables`: a metric across the judged builds. */
typedef struct {
    const char *title;
    const char *unit;
    const char *row_label; /* what the rows are: "scenario" */
    GPtrArray *rows;       /* const char * */
    GPtrArray *columns;    /* const char * */
    GArray *values;        /* double, row after row */
} Pivot;

typedef struct {
    GPtrArray *checks;      /* Check *, worst first */
    GPtrArray *pivots;      /* Pivot * */
    GPtrArray *failed_runs; /* const RunEntry *: those that count, so not an earlier night's */
    const char *build;      /* the newest one that was judged; can be empty */
    GStringChunk *texts;
    GArray *unfit; /* KeyValue: a judged run, and the file and reason that kept a value out */
} Verdicts;

Verdicts *verdicts_new(void);
void verdicts_free(Verdicts *verdicts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdicts, verdicts_free)

/* These append an item with empty texts and arrays, and NaN for each number. */
Check *verdicts_add_check(Verdicts *verdicts, CheckKind kind);
Pivot *verdicts_add_pivot(Verdicts *verdicts);
/* Each is listed once. */
void verdicts_add_unfit(Verdicts *verdicts, const char *run, const char *reason);
/* A copy that lives as long as `verdicts`. */
const char *verdicts_keep(Verdicts *verdicts, const char *text);
/* By verdict, then by the size of the change. Then finds each check's leader. */
void verdicts_sort(Verdicts *verdicts);

guint verdicts_count(const Verdicts *verdicts, Verdict verdict);
/* Metrics are watched, and none had a baseline: the history may have been lost. */
gboolean verdicts_lack_baseline(const Verdicts *verdicts);

const char *verdict_name(Verdict verdict);
const char *check_kind_name(CheckKind kind);

/* (value - reference) / |reference|: 0.1 is 10% more. NaN when the reference is 0 or NaN. */
double relative_change(double value, double reference);
/* Against the limit that a budget broke, else against the baseline. */
double check_change(const Check *check);

static inline gboolean check_is_bad(const Check *check) {
    return check->verdict == VERDICT_FAIL || check->verdict == VERDICT_SUSPECT;
}

static inline gboolean cause_is_label(const Cause *cause) {
    return *cause->label_from || *cause->label_to;
}

static inline double pivot_value(const Pivot *pivot, guint row, guint column) {
    return g_array_index(pivot->values, double, row * pivot->columns->len + column);
}
