/* Each thread's changes of state, from one pass over a source's scheduler events.
 * The view `thread_state` (thread_state_query.c) follows the same rules. */
#pragma once

#include "stages/analyze/analysis.h"
#include "stages/analyze/waits/thread_state.h"

typedef enum {
    ENTERED_BY_SWITCH,
    ENTERED_BY_WAKEUP,
    ENTERED_BY_LOSS, /* unknown, as events were lost */
} StateEntry;

/* It holds until the thread's next. A thread's last is always to THREAD_STATE_UNKNOWN. */
typedef struct {
    gint64 ts_ns;
    union {
        ThreadId waker;  /* after a wake-up; THREAD_UNKNOWN for an interrupt or the idle task */
        NameId function; /* in io or blocked */
    };
    gint16 cpu;   /* that it got or left; else -1 */
    guint8 state; /* ThreadState */
    guint8 entry; /* StateEntry */
} StateChange;

typedef struct {
    const Source *source;
    GPtrArray *threads; /* Spool * of StateChange, or NULL, by ThreadId */
    gboolean tells_io;  /* there are blocked reasons, or no uninterruptible sleep to explain */
    gboolean tells_interrupts; /* wake-ups say whether they came from one */
} StateLog;

/* The analysis keeps it. NULL when the source lacks switches or wake-ups, or is NULL. */
const StateLog *state_log_get(Analysis *analysis, const Source *source);

/* NULL for a thread that the scheduler never mentioned. */
static inline const Spool *state_log_of(const StateLog *log, ThreadId thread) {
    return (guint)thread < log->threads->len ? log->threads->pdata[thread] : NULL;
}
