/* What critical_path.c asks about a source at any instant. Each function that takes `until_ns`
 * lowers it to where its answer changes. */
#pragma once

#include "stages/analyze/waits/state_log.h"

typedef struct Waits Waits;

/* The analysis keeps it. NULL when the source lacks switches or wake-ups, or is NULL. */
Waits *waits_get(Analysis *analysis, const Source *source);

/* What to tell a user whose capture gave no Waits. */
#define WAITS_ADVICE "record sched_switch and sched_waking, and sched_blocked_reason for I/O"

/* "process/thread", as in the scopes of metrics. */
char *thread_scope(const Analysis *analysis, ThreadId thread);

typedef struct {
    StateChange change; /* that holds */
    StateChange next;   /* that ends it; at TIME_LIMIT_NS when none does */
} StateSpell;

StateSpell waits_state(Waits *waits, ThreadId thread, gint64 ts_ns, gint64 *until_ns);
gboolean waits_suspended(const Waits *waits, gint64 ts_ns, gint64 *until_ns);
/* Whether a binder reply to the thread is what woke it then. */
gboolean waits_woken_by_reply(Waits *waits, ThreadId thread, const StateChange *wakeup);
/* The CPU's mean in kHz, or NaN. */
double waits_frequency(Waits *waits, int cpu, Interval time);

/* These texts last as long as the analysis, and equal ones are one address. "" is none. */
const char *waits_text(Waits *waits, const char *text);
const char *waits_name(Waits *waits, NameId name);
const char *waits_label(Waits *waits, ThreadId thread);
const char *waits_cluster(Waits *waits, int cpu);
const char *waits_slice(Waits *waits, ThreadId thread, gint64 ts_ns, gint64 *until_ns);
/* The label of the thread that has the CPU, or HOLDER_IDLE. */
const char *waits_holder(Waits *waits, int cpu, gint64 ts_ns, gint64 *until_ns);

#define HOLDER_IDLE "idle"
