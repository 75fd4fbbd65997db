/* What a metric means to the judge and to comparisons, which know no metric by name. */
#pragma once

#include <glib.h>

/* Which of its values `watch: auto` checks. */
typedef enum { WATCH_NONE, WATCH_OVERALL, WATCH_EACH_SCOPE } WatchRole;

/* As what it is named when it moved with a failed check. */
typedef enum {
    CAUSE_NONE,
    CAUSE_THREAD,    /* a thread's time, which leads the other times */
    CAUSE_TIME,      /* that of a process or a timer */
    CAUSE_FUNCTION,  /* a share of the samples */
    CAUSE_CONDITION, /* a frequency, a temperature, the capture's length */
    CAUSE_MEMORY,    /* a part of a process's memory, named for a check of memory */
    CAUSE_WAIT,      /* a thread's wait, with a scope from wait_scope.h */
    CAUSE_POWER,     /* a subsystem's, named for a check of power or energy */
} CauseRole;

/* What it says of a suspect build. The first two bear it out, and the others excuse it. */
typedef enum {
    EVIDENCE_NONE,
    EVIDENCE_WORK,         /* by rising; a busy or slow device does not raise it */
    EVIDENCE_TIME,         /* by rising; a busy or slow device does */
    EVIDENCE_PROCESS_LOAD, /* by rising, summed over the processes but the app; in % of a core */
    EVIDENCE_HINDRANCE,    /* by rising */
    EVIDENCE_SPEED,        /* by falling */
} EvidenceRole;

/* How it depends on the length of its capture. */
typedef enum {
    GROWTH_NONE,    /* a rate, a level or a percentile */
    GROWTH_TOTAL,   /* it adds up, so a regression check needs spans within 5% */
    GROWTH_RARE,    /* it adds up, but chance moves it by far more than 5% */
    GROWTH_STARTUP, /* it is over when the launch is, so a short capture or life is no fault */
    GROWTH_OWN,     /* the user's number, which no span of ours is behind */
} GrowthRole;

/* What it means that a run has other scopes of it, and lacks this one. */
typedef enum {
    ABSENCE_UNKNOWN,
    ABSENCE_ZERO,          /* under a *: a thread, process, function or frequency that is gone */
    ABSENCE_ZERO_IF_KNOWN, /* for a budget that names it, once the history shows it is no typo */
} AbsenceRole;

typedef struct {
    GrowthRole growth;
    const char *startup_scopes; /* a pattern for the scopes that are GROWTH_STARTUP instead */
    const char *rate;           /* for a total: the metric that is the same over its time */
    AbsenceRole absence;
    gboolean outlives_app; /* it is judged even when the app died or was killed */
    WatchRole watch;
    const char *watch_unless; /* a metric that is watched in its place, where there is that */
    double watch_floor;       /* `watch: auto` lets a change of this much pass, in its unit */
    const char *counted_by;   /* for rare events: their count, which can be this metric */
    CauseRole cause;
    EvidenceRole evidence;
    const char *evidence_scopes; /* a pattern; NULL: the overall value for work, else all */
} MetricRole;

static inline GrowthRole metric_growth(const MetricRole *role, const char *scope) {
    return role->startup_scopes && g_pattern_match_simple(role->startup_scopes, scope)
               ? GROWTH_STARTUP
               : role->growth;
}
