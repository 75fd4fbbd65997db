/* The kernel's events and atrace's categories that each group of events stands for. */
#pragma once

#include "stages/capture/recording.h"

typedef struct {
    const char *name; /* "sched/sched_switch" */
    EventGroups part_of;
    gboolean essential; /* the rest add detail, and some kernels lack them */
} Tracepoint;

/* Ends with {0}. */
extern const Tracepoint kernel_events[];

/* The categories for the sections that apps and the system write. With `of_kernel`, also those by
 * which the program atrace knows the kernel's events. */
char **atrace_categories(EventGroups events, gboolean of_kernel);

/* Whether the phone's kernel has one of `kernel_events`, and lets Perfetto record it. */
gboolean phone_has_event(Recording *recording, const char *name);
