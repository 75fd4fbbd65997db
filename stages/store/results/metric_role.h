/* What a metric means to the judge, which knows no metric by name. */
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

typedef struct {
    WatchRole watch;
    const char *watch_unless; /* a metric that is watched in its place, where there is that */
    double watch_floor;       /* `watch: auto` lets a change of this much pass, in its unit */
    const char *counted_by;   /* for rare events: their count, which can be this metric */
    CauseRole cause;
    EvidenceRole evidence;
    const char *evidence_scopes; /* a pattern; NULL: the overall value for work, else all */
} MetricRole;
