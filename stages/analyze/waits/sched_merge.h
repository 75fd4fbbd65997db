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

typedef struct SchedMerge SchedMerge;

SchedMerge *sched_merge_new(const Source *source);
void sched_merge_free(SchedMerge *merge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SchedMerge, sched_merge_free)

/* NULL at the end. It is valid until the next call. */
const SchedEvent *sched_merge_next(SchedMerge *merge);
