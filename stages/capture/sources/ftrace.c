/* Kernel events as text: in place of Perfetto, and to put simpleperf's start on the boot clock. */
#include "stages/capture/embedded.h"
#include "stages/capture/sources/events.h"
#include "stages/capture/sources/sources.h"
#include "stages/capture/supervisor.h"

/* For where the shell may not use the kernel's files itself. */
static void set_up_atrace(const Recording *recording, Job *job, EventGroups wanted) {
    const Target *target = recording->target;
    g_auto(GStrv) names = atrace_categories(target->kind == TARGET_ADB ? wanted : 0, TRUE);
    g_autofree char *categories = g_strjoinv(" ", names);
    g_autofree char *dump = target_scratch_path(target, ".atrace");
    const char *app = recording->request->slices_app;
    job_set(job, "CATEGORIES", categories);
    job_set(job, "DUMP", dump);
    job_set(job, "SECTIONS_OF", !(wanted & EVENTS_SLICES) ? NULL : app ? app : "*");
}

void ftrace_add_job(Recording *recording) {
    const CaptureRequest *request = recording->request;
    EventGroups wanted = request->use_ftrace ? request->events : 0;
    /* A user build keeps sched_process_exec from the shell. */
    gboolean times_simpleperf = request->counters.wanted &&
                                (recording->target->is_root || recording->target->is_debug_build);
    if (!wanted && !times_simpleperf)
        return;
    g_autoptr(GString) events = g_string_new(times_simpleperf ? "sched/sched_process_exec" : "");
    g_autoptr(GString) optional = g_string_new(wanted ? "options/record-tgid" : "");
    for (const Tracepoint *event = kernel_events; event->name; event++) {
        if (event->part_of & wanted && event->essential)
            g_string_append_printf(events, " %s", event->name);
        else if (event->part_of & wanted)
            g_string_append_printf(optional, " events/%s/enable", event->name);
    }
    Job *job = recording_add_job(recording, wanted ? "ftrace" : "ftrace, for simpleperf's clock,",
                                 embedded_ftrace_sh, "ftrace/ftrace.data");
    job_set(job, "INSTANCE", recording->target->name);
    job_set(job, "EVENTS", events->str);
    job_set(job, "OPTIONAL_FILES", optional->str);
    job_set(job, "MAY_TAKE_MAIN", request->use_ftrace || !request->events ? "yes" : NULL);
    set_up_atrace(recording, job, wanted);
    job->hint = recording_root_hint(recording);
    job->surrounds = times_simpleperf;
    if (job->surrounds)
        job_set_duration(job, request->duration_ms + OVERTIME_MS);
}
