/* When a thread began, ran and ended, as far as its capture says. For a closed input. */
#pragma once

#include "stages/store/model/tasks.h"

typedef struct {
    Interval alive;     /* open towards a birth or a death that the capture lacks */
    gint64 last_ran_ns; /* the scheduler's last mention; -TIME_LIMIT_NS for none */
} ThreadLife;

/* `thread` is one of the task's lifetimes. */
ThreadLife thread_life(const Task *task, ThreadId thread);
/* When it left a CPU as a dead task, or TIME_LIMIT_NS. This reads every switch. */
gint64 thread_exit_ns(const Source *source, ThreadId thread);
/* Whether the capture names processes by their commands, and not only by their threads. */
gboolean source_lists_processes(const Source *source);
