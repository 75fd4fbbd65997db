/* What Instruments records and the common model has no place for. Times widen Source.extent. */
#pragma once

#include "stages/store/model/event_type.h"

/* Source.format, whichever table was exported. */
#define XCTRACE_FORMAT "xctrace"

typedef struct {
    gint64 ts_ns;
    gint64 dur_ns;
    double fps;
    double gpu_percent;
} FrameRate;
DECLARE_EVENT_TYPE(frame_rate, FrameRate, EVENT_FIELD(FrameRate, ts_ns, "ts"),
                   EVENT_FIELD(FrameRate, dur_ns, "dur"), EVENT_FIELD(FrameRate, fps, "fps"),
                   EVENT_FIELD(FrameRate, gpu_percent, "gpu_percent"));

/* The kernel's short run after an interrupt, whose length hints at the CPU's frequency. */
typedef struct {
    gint64 ts_ns;
    gint64 dur_ns;
    int cpu;
} IdleWake;
DECLARE_EVENT_TYPE(idle_wake, IdleWake, EVENT_FIELD(IdleWake, cpu, "cpu"),
                   EVENT_FIELD(IdleWake, ts_ns, "ts"), EVENT_FIELD(IdleWake, dur_ns, "dur"));

/* A frame that came late by `dur_ns`. The texts can be NULL. */
typedef struct {
    gint64 ts_ns;
    gint64 dur_ns;
    const char *process;
    const char *cause;
} Hitch;
DECLARE_EVENT_TYPE(hitch, Hitch, EVENT_FIELD(Hitch, ts_ns, "ts"), EVENT_FIELD(Hitch, dur_ns, "dur"),
                   EVENT_FIELD(Hitch, process, "process"), EVENT_FIELD(Hitch, cause, "cause"));

/* The recording looked for hitches, so having none is a count of 0. */
void source_recorded_hitches(Source *source);
/* A frame that came late by the length of `time`. `process` and `cause` can be NULL. */
void source_add_hitch(Source *source, Interval time, const char *process, const char *cause);
/* `gpu_percent` is NaN when it is not given. */
void source_add_frame_rate(Source *source, Interval time, double fps, double gpu_percent);
void source_add_idle_wake(Source *source, int cpu, gint64 ts_ns, gint64 dur_ns);
/* All the rows in which a `subject`, "cpu" or "thread", was in that state. */
void source_add_state_total(Source *source, const char *subject, const char *state, gint64 rows,
                            gint64 dur_ns);
