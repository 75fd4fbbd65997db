/* The events of clocks, idle states, suspend and temperatures. */
#include <math.h>

#include "stages/parse/damage.h"
#include "stages/parse/kernel/devices.h"
#include "stages/parse/kernel/event_table.h"

/* For a `cpu_id` that no CPU here has. Returns whether it is reported already. */
static gboolean refuse_cpu(const KernelEvent *event, gint64 cpu_id) {
    if (cpu_id >= MAX_CPUS)
        damage_past_cpu_limit(event->trace->source, "ns", event->ts_ns);
    return cpu_id >= MAX_CPUS;
}

static gboolean is_frequency(gint64 freq_khz) {
    return freq_khz >= 0 && freq_khz <= G_MAXUINT32;
}

static void add_state(const KernelEvent *event, Track **track, TrackKind kind, int cpu,
                      double value) {
    if (G_UNLIKELY(!*track))
        *track = source_cpu_track(event->trace->source, kind, cpu);
    track_add(*track, event->ts_ns, value);
    kernel_note_scheduling(event->trace, cpu, event->ts_ns);
}

static gboolean on_cpu_frequency(const KernelEvent *event) {
    gint64 freq_khz = event->values[CPU_STATE_VALUE].number;
    gint64 cpu_id = event->values[CPU_STATE_CPU].number;
    if ((guint64)cpu_id >= MAX_CPUS)
        return refuse_cpu(event, cpu_id);
    if (!is_frequency(freq_khz))
        return FALSE;
    /* Some kernels report an offline CPU as 0 kHz, which is no frequency. */
    add_state(event, &event->trace->cpus[cpu_id].frequency, TRACK_CPU_FREQ, (int)cpu_id,
              freq_khz ? (double)freq_khz : NAN);
    return TRUE;
}

static gboolean on_cpu_frequency_limits(const KernelEvent *event) {
    enum { MIN_FREQ, MAX_FREQ, CPU_ID };
    gint64 min_khz = event->values[MIN_FREQ].number;
    gint64 max_khz = event->values[MAX_FREQ].number;
    gint64 cpu_id = event->values[CPU_ID].number;
    if ((guint64)cpu_id >= MAX_CPUS)
        return refuse_cpu(event, cpu_id);
    if (!is_frequency(min_khz) || !is_frequency(max_khz))
        return FALSE;
    Source *source = event->trace->source;
    int cpu = (int)cpu_id;
    track_add(source_cpu_track(source, TRACK_CPU_FREQ_MIN, cpu), event->ts_ns, (double)min_khz);
    track_add(source_cpu_track(source, TRACK_CPU_FREQ_MAX, cpu), event->ts_ns, (double)max_khz);
    return TRUE;
}

static gboolean on_cpu_idle(const KernelEvent *event) {
    enum { DEEPEST_STATE = 255 };
    gint64 state = event->values[CPU_STATE_VALUE].number;
    gint64 cpu_id = event->values[CPU_STATE_CPU].number;
    gboolean leaves = state == G_MAXUINT32 || state == -1;
    if ((guint64)cpu_id >= MAX_CPUS)
        return refuse_cpu(event, cpu_id);
    if (!leaves && (state < 0 || state > DEEPEST_STATE))
        return FALSE;
    add_state(event, &event->trace->cpus[cpu_id].idle, TRACK_CPU_IDLE, (int)cpu_id,
              leaves ? CPU_ACTIVE : (double)state);
    return TRUE;
}

static gboolean on_suspend_resume(const KernelEvent *event) {
    kernel_suspend_resume(event->trace, event->ts_ns, event->values[SUSPEND_ACTION].text,
                          event->values[SUSPEND_BEGINS].number != 0);
    return TRUE;
}

/* Vendors log any counter this way, so text can hold a number that is no 64-bit integer. */
static gboolean on_clock_rate(const KernelEvent *event) {
    const KernelValue *given = &event->values[CLOCK_RATE];
    double rate = (double)given->number;
    if (given->text.size && !text_to_double(given->text, &rate))
        return FALSE;
    device_clock_rate(event->trace->source, event->trace->clocks, event->ts_ns,
                      event->values[CLOCK_NAME].text, rate);
    return TRUE;
}

static gboolean on_devfreq(const KernelEvent *event) {
    enum { DEV_NAME, FREQ };
    device_devfreq(event->trace->source, event->ts_ns, text_trim(event->values[DEV_NAME].text),
                   (double)event->values[FREQ].number);
    return TRUE;
}

static gboolean on_gpu_frequency(const KernelEvent *event) {
    enum { FREQ_KHZ, GPU_ID };
    device_gpu_frequency(event->trace->source, event->ts_ns, event->values[GPU_ID].number,
                         (double)event->values[FREQ_KHZ].number);
    return TRUE;
}

static gboolean on_kgsl_power_level(const KernelEvent *event) {
    const gint64 lowest_hz = 15000000;
    gint64 freq_hz = event->values[0].number;
    if (event->may_be_cut && freq_hz < lowest_hz)
        return FALSE;
    device_gpu_frequency(event->trace->source, event->ts_ns, 0, (double)freq_hz / 1000);
    return TRUE;
}

static gboolean on_temperature(const KernelEvent *event) {
    enum { ZONE, ID, PREVIOUS, MILLIDEGREES };
    const KernelValue *values = event->values;
    /* The temperature ends the line, so a cut shows only as lost digits. */
    if (event->may_be_cut && values[MILLIDEGREES].number < values[PREVIOUS].number / 5)
        return FALSE;
    Track *zone = device_temperature(event->trace->source, event->ts_ns, values[ZONE].text,
                                     (double)values[MILLIDEGREES].number / 1000);
    zone->number = (gint32)values[ID].number;
    return TRUE;
}

const KernelEventType kernel_power_events[] = {
    {"cpu_frequency", on_cpu_frequency, {NEEDED(INT, 1, "state"), NEEDED(INT, 2, "cpu_id")}},
    {"cpu_frequency_limits",
     on_cpu_frequency_limits,
     {NEEDED_AS(INT, 1, "min", "min_freq"), NEEDED_AS(INT, 2, "max", "max_freq"),
      NEEDED(INT, 3, "cpu_id")}},
    {"cpu_idle", on_cpu_idle, {NEEDED(INT, 1, "state"), NEEDED(INT, 2, "cpu_id")}},
    {"suspend_resume",
     on_suspend_resume,
     {NEEDED(TEXT, 1, "action"), OPTIONAL(INT, 2, "val"), NEEDED(INT, 3, "start")}},
    {"clock_set_rate", on_clock_rate, {NEEDED(TEXT, 1, "name"), NEEDED(INT, 2, "state")}},
    {"clk_set_rate", on_clock_rate, {NEEDED(TEXT, 1, "name"), NEEDED(INT, 2, "rate")}},
    {"devfreq_frequency",
     on_devfreq,
     {NEEDED(TEXT, 1, "dev_name"), NEEDED(INT, 2, "freq"), OPTIONAL(INT, 3, "prev_freq")}},
    /* Qualcomm's event has the same name in text, and calls the state gpu_freq. */
    {"gpu_frequency",
     on_gpu_frequency,
     {NEEDED_AS(INT, 2, "state", "gpu_freq"), NEEDED(INT, 1, "gpu_id")}},
    {"kgsl_gpu_frequency",
     on_gpu_frequency,
     {NEEDED(INT, 1, "gpu_freq"), NEEDED(INT, 2, "gpu_id")}},
    {"kgsl_pwrlevel", on_kgsl_power_level, {NEEDED(INT, 0, "freq")}},
    {"thermal_temperature",
     on_temperature,
     {NEEDED(TEXT, 4, "thermal_zone"), OPTIONAL(INT32, 1, "id"), OPTIONAL(INT32, 3, "temp_prev"),
      NEEDED(INT32, 2, "temp")}},
    {0},
};
