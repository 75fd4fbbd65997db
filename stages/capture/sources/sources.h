/* The sources of a recording. Each adds its jobs if the request needs it. */
#pragma once

#include "stages/capture/recording.h"

/* Changes the request to what this phone allows. */
void fit_to_phone(Recording *recording);
/* Has the trace record a metric whose nodes cannot be read. FALSE if the phone has no such event.
 */
gboolean fit_events(Recording *recording, NodeMetric metric, EventGroups group);

void perfetto_add_job(Recording *recording);
void ftrace_add_job(Recording *recording);
void simpleperf_add_jobs(Recording *recording);
/* Stops the app at once, and launches it when the trace has begun. */
void launch_add_job(Recording *recording);
gboolean launch_stop_app(const Target *target, const char *app, GError **error);
/* dumpsys, the heap dump and Instruments. */
void tools_add_jobs(Recording *recording);
/* In place of the thermal zones of sysfs. Returns whether the target has the service. */
gboolean tools_add_thermal_service(Recording *recording);
/* After the jobs have ended. */
void tools_check_outputs(Recording *recording);

/* procfs and sysfs. */
typedef struct Sampling Sampling;
Sampling *sampling_begin(Recording *recording);
/* Closes its files, and frees it. */
void sampling_end(Sampling *sampling);

/* Snapdragon Profiler, which the user works by hand. Times are on the device's wall clock. */
typedef struct {
    gint64 start_us;
    gint64 boot_us;
    gint64 host_start_us; /* this machine's monotonic time at `start_us` */
} ProfilerClock;

gboolean profiler_begin(Recording *recording, ProfilerClock *clock);
void profiler_end(Recording *recording, const ProfilerClock *clock);
