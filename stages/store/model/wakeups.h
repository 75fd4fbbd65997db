/* Who woke whom, and why a thread was blocked. */
#pragma once

#include "stages/store/model/sched.h"

typedef enum {
    WAKEUP_BEGUN, /* sched_waking, which the waker logs */
    WAKEUP_DONE,  /* sched_wakeup, which the woken thread's CPU can log in the waker's place */
    WAKEUP_FIRST, /* sched_wakeup_new, of a thread that has never run */
    WAKEUP_FORK,  /* task_newtask, which comes just before that */
} WakeupKind;

typedef enum { CONTEXT_UNKNOWN, CONTEXT_TASK, CONTEXT_INTERRUPT } CpuContext;

/* The capture leaves the waker out, as it is whichever task had the CPU. */
enum { WAKER_RUNNING = SWITCH_TO_UNKNOWN };

typedef struct {
    gint64 ts_ns;
    gint32 task;
    signed waker : 28;    /* a Task's index, SWITCH_TO_IDLE or WAKER_RUNNING */
    unsigned kind : 2;    /* WakeupKind */
    unsigned context : 2; /* CpuContext */
} LoggedWakeup;

/* `timeline` is of the CPU that logged the event. */
static inline void cpu_timeline_wake(CpuTimeline *timeline, gint64 ts_ns, WakeupKind kind,
                                     const Task *task, gint32 waker, CpuContext context) {
    *(LoggedWakeup *)spool_append(&timeline->wakeups, ts_ns) =
        (LoggedWakeup){ts_ns, task->index, waker, kind, context};
    timeline->wakeup_kinds |= 1U << kind;
}

typedef enum { INTERRUPT_HARD = 1, INTERRUPT_SOFT = 2 } InterruptKind;

/* These tell a wake-up's context where the event itself does not. */
void cpu_timeline_interrupt(Source *source, int cpu, gint64 ts_ns, InterruptKind kind,
                            gboolean enters);

/* sched_blocked_reason. The kernel logs it as it ends the task's uninterruptible sleep, or in some
 * versions as that begins. */
typedef struct {
    gint64 ts_ns;
    gint32 task;
    unsigned function : 31; /* NameId; NAME_NONE without the kernel's symbols */
    unsigned io_wait : 1;
} BlockedReason;

void cpu_timeline_block(Source *source, int cpu, BlockedReason reason);

/* What follows is for after the input is closed. */

typedef struct {
    gint64 ts_ns;
    ThreadId thread;
    ThreadId waker; /* in an interrupt, the thread that it stopped; can be idle or unknown */
    CpuContext context;
} Wakeup;

/* Whether it recorded the ends of sleeps. The first runs of new threads do not count. */
gboolean source_has_wakeups(const Source *source);

/* Reads the wake-ups that one CPU logged, in time order, and each once: sched_wakeup counts only
 * in a source that has no sched_waking, and a fork in one that has no sched_wakeup_new. */
typedef struct {
    const Source *source;
    guint kinds; /* a bit for each WakeupKind that counts */
    SpoolCursor logged;
    SpoolCursor switches;
    SpoolCursor interrupts;
    Switch running;
    gboolean has_interrupts;
    guint open_interrupts; /* InterruptKind bits */
} WakeupCursor;

WakeupCursor wakeup_cursor(const Source *source, int cpu);
gboolean wakeup_next(WakeupCursor *cursor, Wakeup *wakeup);
void wakeup_cursor_clear(WakeupCursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WakeupCursor, wakeup_cursor_clear)
