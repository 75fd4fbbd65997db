/* What programs and drivers write into the trace themselves. */
#include <math.h>

#include "stages/parse/kernel/atrace_marker.h"
#include "stages/parse/kernel/event_table.h"

/* devlib reads each CPU's frequency from sysfs as a trace starts and ends, and logs it. */
static gboolean read_devlib_frequency(const KernelEvent *event, Text fields) {
    Text state = text_take_word(&fields);
    Text cpu = text_take_word(&fields);
    gint64 freq_khz = 0;
    gint64 cpu_id = 0;
    if (!text_take(&state, TEXT("state=")) || !text_take_int(&state, &freq_khz) ||
        !text_take(&cpu, TEXT("cpu_id=")) || !text_take_int(&cpu, &cpu_id) ||
        (guint64)cpu_id >= MAX_CPUS)
        return FALSE;
    Track *track = source_cpu_track(event->trace->source, TRACK_CPU_FREQ_POLL, (int)cpu_id);
    track->polled = TRUE;
    track_add(track, event->ts_ns, freq_khz > 0 ? (double)freq_khz : NAN);
    return TRUE;
}

static gboolean on_print(const KernelEvent *event) {
    Text text = event->values[PRINT_TEXT].text;
    if (G_UNLIKELY(text_take(&text, TEXT("cpu_frequency_devlib:"))))
        return read_devlib_frequency(event, text);
    atrace_marker(event->trace->source, event->ts_ns, event->tid, text);
    return TRUE;
}

enum { KIND, NAME, VALUE, BEGINS };

static gboolean add_marker(const KernelEvent *event, gint64 letter) {
    atrace_fields(event->trace->source, event->ts_ns, event->tid, (char)letter,
                  event->values[NAME].text, (double)event->values[VALUE].number);
    return TRUE;
}

static gboolean on_driver_marker(const KernelEvent *event) {
    return add_marker(event, event->values[KIND].number);
}

/* Older kernels have no letter, and only say whether a section begins. */
static gboolean on_marker_or_flag(const KernelEvent *event) {
    gint64 letter = event->values[KIND].number;
    return add_marker(event, letter ? letter : event->values[BEGINS].number ? 'B' : 'E');
}

/* Qualcomm's older display driver has only the flag. */
static gboolean on_mdss_marker(const KernelEvent *event) {
    return add_marker(event, event->values[KIND].number ? 'B' : 'E');
}

/* Some vendors' kernels write markers as an event that is called "0". */
static gboolean on_zero(const KernelEvent *event) {
    enum { BEGIN = 1, END = 2, COUNT = 4 };
    gint64 flag = event->values[KIND].number;
    return add_marker(event, flag & BEGIN ? 'B' : flag & END ? 'E' : flag & COUNT ? 'C' : 0);
}

/* In text, every one of these is printed as a program's marker, and so is read as `print`. */
const KernelEventType kernel_marker_events[] = {
    {"print", on_print, {NEEDED(TEXT, 2, "buf")}},
    {"zero",
     on_zero,
     {NEEDED(INT, 1, "flag"), OPTIONAL(TEXT, 2, "name"), OPTIONAL(INT, 4, "value")}},
    {"dpu_tracing_mark_write",
     on_driver_marker,
     {OPTIONAL(INT, 5, "type"), OPTIONAL(TEXT, 4, "name"), OPTIONAL(INT, 6, "value")}},
    {"g2d_tracing_mark_write",
     on_driver_marker,
     {NEEDED(INT, 5, "type"), OPTIONAL(TEXT, 4, "name"), OPTIONAL(INT, 6, "value")}},
    {"mali_tracing_mark_write",
     on_driver_marker,
     {NEEDED(INT, 3, "type"), OPTIONAL(TEXT, 1, "name"), OPTIONAL(INT, 4, "value")}},
    {"lwis_tracing_mark_write",
     on_driver_marker,
     {NEEDED(INT, 2, "type"), OPTIONAL(TEXT, 4, "func_name"), OPTIONAL(INT, 5, "value")}},
    {"tracing_mark_write",
     on_mdss_marker,
     {NEEDED(INT, 3, "trace_begin"), OPTIONAL(TEXT, 2, "trace_name")}},
    {"sde_tracing_mark_write",
     on_marker_or_flag,
     {OPTIONAL(INT, 3, "trace_type"), OPTIONAL(TEXT, 2, "trace_name"), OPTIONAL(INT, 4, "value"),
      OPTIONAL(INT, 5, "trace_begin")}},
    {"samsung_tracing_mark_write",
     on_marker_or_flag,
     {OPTIONAL(INT, 4, "trace_type"), OPTIONAL(TEXT, 2, "trace_name"), OPTIONAL(INT, 5, "value"),
      OPTIONAL(INT, 3, "trace_begin")}},
    {0},
};
