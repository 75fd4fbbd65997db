/* Kernel events as text: in place of Perfetto, and to put simpleperf's start on the boot clock. */
#include "stages/capture/embedded.h"
#include "stages/capture/sources/sources.h"
#include "stages/capture/supervisor.h"

const Tracepoint kernel_events[] = {
    {"sched/sched_switch", EVENTS_SCHED, TRUE},
    {"sched/sched_wakeup", EVENTS_SCHED},
    {"sched/sched_wakeup_new", EVENTS_SCHED},
    {"sched/sched_waking", EVENTS_SCHED},
    {"sched/sched_blocked_reason", EVENTS_SCHED},
    {"sched/sched_process_exit", EVENTS_SCHED},
    {"sched/sched_process_free", EVENTS_SCHED},
    {"task/task_newtask", EVENTS_SCHED},
    {"task/task_rename", EVENTS_SCHED},
    {"power/cpu_frequency", EVENTS_FREQ, TRUE},
    {"power/cpu_frequency_limits", EVENTS_FREQ},
    {"power/cpu_idle", EVENTS_IDLE, TRUE},
    {"power/suspend_resume", EVENTS_SCHED | EVENTS_FREQ | EVENTS_IDLE},
    {0},
};

void ftrace_add_job(Recording *recording) {
    const CaptureRequest *request = recording->request;
    EventGroups wanted = request->use_ftrace ? request->events : 0;
    gboolean times_simpleperf = request->counters.wanted && request->target == TARGET_ADB;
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
    job->hint = recording_root_hint(recording);
    job->surrounds = times_simpleperf;
    if (job->surrounds)
        job_set_duration(job, request->duration_ms + OVERTIME_MS);
}
