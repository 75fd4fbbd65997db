/* The switches, wake-ups and blocked reasons of all CPUs, in one time order. */
#pragma once

#include "stages/store/model/wakeups.h"

/* Events of one instant come in this order, and then by CPU. */
typedef enum { SCHED_WAKEUP, SCHED_SWITCH, SCHED_BLOCKED_REASON, SCHED_KINDS } SchedKind;

typedef struct {
    SchedKind kind;
    int cpu;
    union {
        gint64 ts_ns;
        Wakeup wakeup;
        Switch next;
        BlockedReason reason;
    };
} SchedEvent;

typedef void SchedVisit(const SchedEvent *events, guint count, gpointer data);

/* Gives them all, some at a time, on the calling thread. Another merges the next meanwhile. */
void sched_merge_visit(const Source *source, SchedVisit *visit, gpointer data);
