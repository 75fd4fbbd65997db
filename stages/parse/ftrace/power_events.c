/* The events of clocks, idle states, suspend and temperatures. */
#include "stages/parse/ftrace/event_body.h"
#include "stages/parse/kernel/devices.h"

static gboolean on_cpu_frequency(FtraceReader *reader, const EventLine *event) {
    gint64 freq_khz = 0;
    gint64 cpu_id = 0;
    return read_cpu_state(event->body, &freq_khz, &cpu_id) &&
           kernel_cpu_frequency(reader->kernel, event->ts_ns, cpu_id, freq_khz);
}

static gboolean on_cpu_idle(FtraceReader *reader, const EventLine *event) {
    gint64 state = 0;
    gint64 cpu_id = 0;
    return read_cpu_state(event->body, &state, &cpu_id) &&
           kernel_cpu_idle(reader->kernel, event->ts_ns, cpu_id, state);
}

static gboolean on_cpu_frequency_limits(FtraceReader *reader, const EventLine *event) {
    Text body = event->body;
    gint64 min_khz = 0;
    gint64 max_khz = 0;
    gint64 cpu_id = 0;
    return (int_field(body, TEXT("min="), &min_khz) ||
            int_field(body, TEXT("min_freq="), &min_khz)) &&
           (int_field(body, TEXT("max="), &max_khz) ||
            int_field(body, TEXT("max_freq="), &max_khz)) &&
           int_field(body, TEXT("cpu_id="), &cpu_id) &&
           kernel_cpu_frequency_limits(reader->kernel, event->ts_ns, cpu_id, min_khz, max_khz);
}

/* ACTION[VALUE] begin, or raw: action=ACTION val=VALUE start=1. */
static gboolean on_suspend_resume(FtraceReader *reader, const EventLine *event) {
    Text body = text_trim(event->body);
    gint64 begins = text_ends(body, TEXT("] begin"));
    Text action;
    if (begins || text_ends(body, TEXT("] end")))
        action = text_take_until(&body, '[');
    else if (int_field(body, TEXT("start="), &begins) && find_field(body, TEXT("action="), &body))
        action = text_take_word(&body);
    else
        return FALSE;
    kernel_suspend_resume(reader->kernel, event->ts_ns, action, begins != 0);
    return TRUE;
}

/* NAME state=RATE cpu_id=N from clock_set_rate, and NAME RATE from clk_set_rate. */
static gboolean on_clock_rate(FtraceReader *reader, const EventLine *event) {
    Text rest = text_trim(event->body);
    text_take(&rest, TEXT("name="));
    Text name;
    if (!take_through(&rest, TEXT(" state="), &name) && !take_through(&rest, TEXT(" rate="), &name))
        name = text_take_word(&rest);
    double rate = 0;
    if (!text_to_double(text_take_word(&rest), &rate))
        return FALSE;
    device_clock_rate(reader->source, event->ts_ns, name, rate);
    return TRUE;
}

static gboolean on_devfreq(FtraceReader *reader, const EventLine *event) {
    Text rest;
    Text name;
    gint64 frequency = 0;
    if (!find_field(event->body, TEXT("dev_name="), &rest) ||
        !take_name_and_int(&rest, TEXT(" freq="), &name, &frequency) || !rest.size)
        return FALSE;
    device_devfreq(reader->source, event->ts_ns, text_trim(name), (double)frequency);
    return TRUE;
}

/* Qualcomm's event of the same name calls the state gpu_freq. */
static gboolean on_gpu_frequency(FtraceReader *reader, const EventLine *event) {
    gint64 freq_khz = 0;
    gint64 gpu_id = 0;
    if (!(int_field(event->body, TEXT("state="), &freq_khz) ||
          int_field(event->body, TEXT("gpu_freq="), &freq_khz)) ||
        !int_field(event->body, TEXT("gpu_id="), &gpu_id))
        return FALSE;
    device_gpu_frequency(reader->source, event->ts_ns, gpu_id, (double)freq_khz);
    return TRUE;
}

static gboolean on_kgsl_power_level(FtraceReader *reader, const EventLine *event) {
    const gint64 lowest_hz = 15000000;
    gint64 freq_hz = 0;
    if (!int_field(event->body, TEXT("freq="), &freq_hz) ||
        (reader->may_be_cut && freq_hz < lowest_hz))
        return FALSE;
    device_gpu_frequency(reader->source, event->ts_ns, 0, (double)freq_hz / 1000);
    return TRUE;
}

static gboolean on_temperature(FtraceReader *reader, const EventLine *event) {
    Text rest;
    Text zone;
    gint64 previous = 0;
    gint64 millidegrees = 0;
    if (!find_field(event->body, TEXT("thermal_zone="), &rest) ||
        !take_through(&rest, TEXT(" id="), &zone) || !int_field(rest, TEXT("temp="), &millidegrees))
        return FALSE;
    /* The temperature ends the line, so a cut shows only as lost digits. */
    if (reader->may_be_cut && int_field(rest, TEXT("temp_prev="), &previous) &&
        millidegrees < previous / 5)
        return FALSE;
    Track *track =
        device_temperature(reader->source, event->ts_ns, zone, (double)millidegrees / 1000);
    gint64 id = 0;
    if (text_take_int(&rest, &id))
        track->number = (gint32)id;
    return TRUE;
}

const BodyReader ftrace_power_readers[] = {
    {"cpu_frequency", on_cpu_frequency},
    {"cpu_frequency_limits", on_cpu_frequency_limits},
    {"cpu_idle", on_cpu_idle},
    {"suspend_resume", on_suspend_resume},
    {"clock_set_rate", on_clock_rate},
    {"clk_set_rate", on_clock_rate},
    {"devfreq_frequency", on_devfreq},
    {"gpu_frequency", on_gpu_frequency},
    {"kgsl_pwrlevel", on_kgsl_power_level},
    {"thermal_temperature", on_temperature},
    {0},
};
