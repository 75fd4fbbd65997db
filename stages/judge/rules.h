/* What a config asks of the judge. Text is borrowed from the config. */
#pragma once

#include <math.h>

#include "stages/store/results/metric_role.h"
#include "stages/store/results/verdicts.h"

typedef struct {
    double amount; /* 0.03 for 3% */
    gboolean relative;
} Threshold;

#define DEFAULT_MIN_CHANGE ((Threshold){0.03, TRUE})

typedef enum { SENSITIVITY_NORMAL, SENSITIVITY_KEEN } Sensitivity;

/* What all the regression checks of a job share. */
typedef struct {
    guint level_builds;
    Sensitivity sensitivity;
    gboolean confirm; /* a first bad build is only suspect */
} Method;

typedef struct {
    const char *name; /* "user.*" stands for every name with that prefix */
    MetricRole role;
} KnownMetric;

/* A budget, a watched metric, a valid_if rule or a table; each uses the fields that it has. */
typedef struct {
    const char *metric;
    const char *scope;   /* * is a wildcard; NULL means the metric's overall value */
    const char *phase;   /* NULL means the whole span */
    gconstpointer where; /* for JudgeRules.where_matches */
    double min;          /* inclusive; NaN for no limit */
    double max;
    Threshold min_change;
    Threshold max_drift;
    double floor;        /* no step or drift is smaller, in the metric's unit */
    const char *rows;    /* a label */
    const char *columns; /* a label; NULL gives a column for each scope */
} Rule;

typedef struct {
    GArray *budgets; /* Rule, as are the next three */
    GArray *watches;
    GArray *valid_if;
    GArray *tables;
    guint baseline_builds; /* beside a budget, and in a table by build */
    Method method;
    GArray *metrics;       /* KnownMetric: all that the modules give */
    GPtrArray *phases;     /* const char *: the names that the config has, for any run */
    GPtrArray *restart_on; /* const char *: labels */
    GPtrArray *expected;   /* a GArray of KeyValue for each combination of labels; can be empty */
    guint expected_repeats;
    gboolean tolerates_corrupt;
    gboolean tolerates_truncated;
    gboolean (*where_matches)(gconstpointer where, GTree *labels);
} JudgeRules;

static inline gboolean rule_is_auto(const Rule *rule) {
    return g_str_equal(rule->metric, "auto");
}

static inline gboolean rules_have_phase(const JudgeRules *rules, const char *phase) {
    return g_ptr_array_find_with_equal_func(rules->phases, phase, g_str_equal, NULL);
}

/* The nearest value within the limits. */
static inline double rule_clamp(const Rule *rule, double value) {
    return value < rule->min ? rule->min : value > rule->max ? rule->max : value;
}

/* Limits are inclusive, and the median of 0.1 and 0.2 is no more than 0.15. */
static inline gboolean rule_allows(const Rule *rule, double value) {
    const double rounding = 1e-13;
    return fabs(value - rule_clamp(rule, value)) <= rounding * fabs(value);
}
