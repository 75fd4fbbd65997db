#include "stages/capture/capture.h"

#include "stages/capture/sources/sources.h"
#include "stages/capture/supervisor.h"

CaptureOutcome capture_record(const CaptureRequest *request, const Target *target,
                              const char *folder, Say say) {
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
    CaptureRequest fitted = *request;
    Recording recording = {&fitted, target, folder, say, jobs};
    ProfilerClock profiler = {0};
    /* First, as it waits for the user. */
    gboolean profiling = request->profiler && profiler_begin(&recording, &profiler);
    if (target->kind == TARGET_ADB)
        fit_to_phone(&recording);
    /* Before the traces, whose events may have to stand in for a node. */
    Sampling *sampling = sampling_begin(&recording);
    perfetto_add_job(&recording);
    ftrace_add_job(&recording);
    simpleperf_add_jobs(&recording);
    tools_add_jobs(&recording);
    launch_add_job(&recording);

    if (jobs->len)
        supervise_jobs(&recording);

    tools_check_outputs(&recording);
    sampling_end(sampling);
    if (profiling)
        profiler_end(&recording, &profiler);
    g_strfreev(recording.phone_events);
    return !jobs->len              ? CAPTURE_NOT_STARTED
           : recording.interrupted ? CAPTURE_INTERRUPTED
           : recording.incomplete  ? CAPTURE_PARTIAL
           : recording.reduced     ? CAPTURE_REDUCED
                                   : CAPTURE_WHOLE;
}
