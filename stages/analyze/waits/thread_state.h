/* What a thread is doing at an instant. */
#pragma once

#include <glib.h>

typedef enum {
    THREAD_STATE_RUNNING,
    THREAD_STATE_RUNNABLE, /* from a wake-up or a preemption until it runs */
    THREAD_STATE_IO,       /* uninterruptible sleep, with io_wait */
    THREAD_STATE_BLOCKED,  /* the same without */
    THREAD_STATE_SLEEPING,
    THREAD_STATE_UNKNOWN, /* before its first event, after its last, or where events were lost */
    THREAD_STATE_COUNT
} ThreadState;

/* "running", "runnable", "io", "blocked", "sleeping" or "unknown". */
static inline const char *thread_state_name(ThreadState state) {
    static const char *const names[] = {"running", "runnable", "io",
                                        "blocked", "sleeping", "unknown"};
    return names[state];
}
