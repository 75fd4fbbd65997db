/* One start of an app's activity. */
#pragma once

#include "stages/store/model/tasks.h"

typedef enum { LAUNCH_COLD, LAUNCH_WARM, LAUNCH_HOT, LAUNCH_UNKNOWN, LAUNCH_TYPES } LaunchType;

/* Each instant of a launch is in one of them. */
typedef enum {
    STAGE_SYSTEM,  /* until the app's process is started, or else its first stage */
    STAGE_PROCESS, /* from then until bindApplication */
    STAGE_BIND,
    STAGE_START,
    STAGE_RESUME,
    STAGE_FIRST_FRAME,
    STAGE_OTHER, /* between those, and after the frame */
    LAUNCH_STAGES
} LaunchStage;

typedef struct {
    const Source *source;
    const char *package; /* lasts as long as the analysis */
    Interval time;       /* from the intent to the end of the system's slice */
    gboolean finished;   /* else `time` is its first instant, and nothing below is known */
    LaunchType type;

    /* What follows needs the app's own slices. */
    ThreadId main_thread;    /* or THREAD_UNKNOWN */
    double first_display_ns; /* from the start; NaN when unknown */
    double full_display_ns;
    gint64 stages_ns[LAUNCH_STAGES];
    ThreadId starter; /* the system's thread that asked for a new process; else THREAD_IDLE */
} Launch;

static inline const char *launch_type_name(LaunchType type) {
    static const char *const names[] = {"cold", "warm", "hot", "unknown"};
    return names[type];
}

static inline const char *launch_stage_name(LaunchStage stage) {
    static const char *const names[] = {"system",         "process_start",   "bind_application",
                                        "activity_start", "activity_resume", "first_frame",
                                        "other"};
    return names[stage];
}
