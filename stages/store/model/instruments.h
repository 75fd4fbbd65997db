/* What Instruments records and the common model has no place for. Times widen Source.extent. */
#pragma once

#include "stages/store/model/source.h"

/* Source.format, whichever table was exported. */
#define XCTRACE_FORMAT "xctrace"

/* A frame that came late by the length of `time`. `process` and `cause` can be NULL. */
void source_add_hitch(Source *source, Interval time, const char *process, const char *cause);
/* `gpu_percent` is NaN when it is not given. */
void source_add_frame_rate(Source *source, Interval time, double fps, double gpu_percent);
/* The kernel's short run after an interrupt, whose length hints at the CPU's frequency. */
void source_add_idle_wake(Source *source, int cpu, gint64 ts_ns, gint64 dur_ns);
/* All the rows in which a `subject`, "cpu" or "thread", was in that state. */
void source_add_state_total(Source *source, const char *subject, const char *state, gint64 rows,
                            gint64 dur_ns);
