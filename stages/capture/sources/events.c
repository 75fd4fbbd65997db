#include "stages/capture/sources/events.h"

const Tracepoint kernel_events[] = {
    {"sched/sched_switch", EVENTS_SCHED, TRUE},
    {"sched/sched_wakeup", EVENTS_SCHED},
    {"sched/sched_wakeup_new", EVENTS_SCHED},
    {"sched/sched_waking", EVENTS_SCHED},
    {"sched/sched_blocked_reason", EVENTS_SCHED},
    {"sched/sched_process_exit", EVENTS_SCHED | EVENTS_SLICES},
    {"sched/sched_process_free", EVENTS_SCHED | EVENTS_SLICES},
    {"task/task_newtask", EVENTS_SCHED | EVENTS_SLICES},
    {"task/task_rename", EVENTS_SCHED | EVENTS_SLICES},
    {"power/cpu_frequency", EVENTS_FREQ, TRUE},
    {"power/cpu_frequency_limits", EVENTS_FREQ},
    {"power/cpu_idle", EVENTS_IDLE, TRUE},
    {"power/suspend_resume", EVENTS_SCHED | EVENTS_FREQ | EVENTS_IDLE},
    {"power/gpu_frequency", EVENTS_GPU_FREQ, TRUE},
    {"thermal/thermal_temperature", EVENTS_THERMAL, TRUE},
    {"binder/binder_transaction", EVENTS_WAITS},
    {"binder/binder_transaction_received", EVENTS_WAITS},
    {"irq/irq_handler_entry", EVENTS_INTERRUPTS},
    {"irq/irq_handler_exit", EVENTS_INTERRUPTS},
    {"irq/softirq_entry", EVENTS_INTERRUPTS},
    {"irq/softirq_exit", EVENTS_INTERRUPTS},
    {"kmem/rss_stat", EVENTS_MEMORY},
    {"gpu_mem/gpu_mem_total", EVENTS_MEMORY},
    {"oom/mark_victim", EVENTS_MEMORY},
    {"oom/oom_score_adj_update", EVENTS_MEMORY},
    {"lowmemorykiller/lowmemory_kill", EVENTS_MEMORY},
    {"ftrace/print", EVENTS_MEMORY},
    {0},
};

/* One that it does not know makes atrace refuse them all, so these are in every version. */
static const struct {
    const char *name;
    EventGroups part_of;
    gboolean of_kernel;
} categories[] = {
    {"sched", EVENTS_SCHED, TRUE}, {"freq", EVENTS_FREQ, TRUE}, {"idle", EVENTS_IDLE, TRUE},
    {"gfx", EVENTS_SLICES},        {"view", EVENTS_SLICES},     {"am", EVENTS_WAITS},
    {"wm", EVENTS_WAITS},          {"dalvik", EVENTS_WAITS},
};

char **atrace_categories(EventGroups events, gboolean of_kernel) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < G_N_ELEMENTS(categories); i++)
        if (categories[i].part_of & events && (of_kernel || !categories[i].of_kernel))
            g_strv_builder_add(names, categories[i].name);
    return g_strv_builder_end(names);
}

/* Before these versions, SELinux keeps the event for debug builds, even from root's Perfetto. */
static int first_allowed(const char *name) {
    return g_str_equal(name, "thermal/thermal_temperature") ? ANDROID_12
           : g_str_equal(name, "gpu_mem/gpu_mem_total")     ? ANDROID_11
                                                            : ANDROID_10;
}

static char **list_events(const Target *target) {
    g_autoptr(GString) script = g_string_new(
        "cd /sys/kernel/tracing/events || cd /sys/kernel/debug/tracing/events || exit\n"
        "for event in");
    for (const Tracepoint *event = kernel_events; event->name; event++)
        append_quoted(script, event->name);
    g_string_append(script, "; do [ ! -d $event ] || echo $event; done");
    g_autofree char *found = target_ask(target, script->str, NULL);
    return g_strsplit(found ? found : "", "\n", -1);
}

gboolean phone_has_event(Recording *recording, const char *name) {
    const Target *target = recording->target;
    if (target->api_level < (target->is_debug_build ? ANDROID_10 : first_allowed(name)))
        return FALSE;
    if (!recording->phone_events)
        recording->phone_events = list_events(target);
    return g_strv_contains((const char *const *)recording->phone_events, name);
}
