/* Fits a request to what this phone allows, and says what that leaves out. */
#include "stages/capture/embedded.h"
#include "stages/capture/sources/events.h"
#include "stages/capture/sources/sources.h"

enum { CPU_FREQ_PERIOD_MS = 1000 };

/* What `game` records where it can. */
static const struct {
    const char *what;
    int since;
    const char *version;
    const char *event; /* optional */
} extras[] = {
    {"the frame timeline", ANDROID_12, "12"},
    {"energy, and memory but for dumpsys", ANDROID_10, "10"},
    {"binder calls", ANDROID_10, "10", "binder/binder_transaction"},
    {"which waits are I/O", ANDROID_10, "10", "sched/sched_blocked_reason"},
    {"CPU frequency limits", ANDROID_10, "10", "power/cpu_frequency_limits"},
    {"short peaks of memory", ANDROID_10, "10", "kmem/rss_stat"},
    {"GPU memory", ANDROID_11, "11", "gpu_mem/gpu_mem_total"},
    {"memory pressure", ANDROID_15, "15"},
    {"the battery's power", ANDROID_15, "15"},
};

static gboolean has_power_rails(const Target *target) {
    g_autofree char *services =
        target->api_level >= ANDROID_12 ? target_ask(target, "service list", NULL) : NULL;
    return services && strstr(services, "android.hardware.power.stats.IPowerStats");
}

static void say_missing_extras(Recording *recording) {
    const Target *target = recording->target;
    for (guint i = 0; i < G_N_ELEMENTS(extras); i++) {
        if (target->api_level < extras[i].since)
            recording_lack(recording, "left out: %s, before Android %s", extras[i].what,
                           extras[i].version);
        else if (extras[i].event && !phone_has_event(recording, extras[i].event))
            recording_lack(recording, "left out: %s, as the kernel has no event %s", extras[i].what,
                           extras[i].event);
    }
    if (!has_power_rails(target))
        recording_lack(recording, "left out: power rails, as the phone lists no service for them");
    if (!target->is_debug_build || target->api_level < ANDROID_12)
        recording_lack(recording, "left out: the kernel functions that threads wait in, which need "
                                  "a userdebug build of Android 12 or later");
}

/* The kernel logs only changes, so a pinned clock has no event. */
static void poll_cpu_freq(CaptureRequest *request) {
    if (request->wants_metric[NODE_CPU_FREQ])
        return;
    request->wants_metric[NODE_CPU_FREQ] = request->can_lack[NODE_CPU_FREQ] = TRUE;
    request->period_ms[NODE_CPU_FREQ] = CPU_FREQ_PERIOD_MS;
}

static gboolean samples_were_named(const CaptureRequest *request) {
    for (NodeMetric metric = 0; metric < NODE_SAMPLED_COUNT; metric++)
        if (request->wants_metric[metric] && !request->can_lack[metric])
            return TRUE;
    return FALSE;
}

void fit_to_phone(Recording *recording) {
    CaptureRequest *request = recording->request;
    const Target *target = recording->target;
    /* Android 9's Perfetto reads no config in text form. */
    request->use_ftrace |= target->api_level < ANDROID_10;
    if (request->events && request->frames.wanted)
        request->events |= EVENTS_FRAME_TIMELINE;
    /* From 14, each wake-up says whether it came from an interrupt. */
    if (request->events & EVENTS_WAITS && target->api_level < ANDROID_14)
        request->events |= EVENTS_INTERRUPTS;
    if (request->events & EVENTS_FREQ && (request->use_ftrace || target->api_level < ANDROID_13))
        poll_cpu_freq(request);
    if (!samples_were_named(request))
        request->online |= !embedded_arm64_sampler.size || !g_str_equal(target->abi, "arm64-v8a");
    if (request->events & EVENTS_ENERGY)
        say_missing_extras(recording);
}

gboolean fit_events(Recording *recording, NodeMetric metric, EventGroups group) {
    CaptureRequest *request = recording->request;
    if (recording->target->kind != TARGET_ADB || request->use_ftrace)
        return FALSE;
    for (const Tracepoint *event = kernel_events; event->name; event++) {
        if (!(event->part_of & group) || !phone_has_event(recording, event->name))
            continue;
        request->events |= group;
        recording->say("%s: no node can be read, so the kernel's event %s is recorded; it comes "
                       "only when the driver has a new value",
                       node_metrics[metric].name, event->name);
        return TRUE;
    }
    return FALSE;
}
