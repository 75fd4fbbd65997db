/* Finds the reader of an event's body, and reads those that are a program's own text. */
#include <math.h>

#include "stages/parse/ftrace/event_body.h"
#include "stages/parse/kernel/atrace_marker.h"

/* devlib reads each CPU's frequency from sysfs as a trace starts and ends, and logs it. */
static gboolean read_devlib_frequency(FtraceReader *reader, gint64 ts_ns, Text fields) {
    gint64 freq_khz = 0;
    gint64 cpu_id = 0;
    if (!read_cpu_state(fields, &freq_khz, &cpu_id) || (guint64)cpu_id >= MAX_CPUS)
        return FALSE;
    Track *track = source_cpu_track(reader->source, TRACK_CPU_FREQ_POLL, (int)cpu_id);
    track->polled = TRUE;
    track_add(track, ts_ns, freq_khz > 0 ? (double)freq_khz : NAN);
    return TRUE;
}

static gboolean read_marker(FtraceReader *reader, const EventLine *event, Text text) {
    if (G_UNLIKELY(text_take(&text, TEXT("cpu_frequency_devlib:"))))
        return read_devlib_frequency(reader, event->ts_ns, text);
    atrace_marker(reader->source, event->ts_ns, event->tid, text);
    return TRUE;
}

static gboolean on_marker(FtraceReader *reader, const EventLine *event) {
    return read_marker(reader, event, event->body);
}

/* CALLER: TEXT, or raw: ip=CALLER buf=TEXT. */
static gboolean on_print(FtraceReader *reader, const EventLine *event) {
    Text text = event->body;
    Text caller = text_take_word(&text);
    text_skip_blanks(&text);
    if (text_starts(caller, TEXT("ip=")))
        text_take(&text, TEXT("buf="));
    else if (!text_ends(caller, TEXT(":")))
        text = event->body;
    return read_marker(reader, event, text);
}

EventKind ftrace_event_kind(Text name) {
    if (text_equal(name, TEXT("tracing_mark_write")))
        return (EventKind){.read = on_marker, .spans_lines = TRUE};
    if (text_equal(name, TEXT("print")))
        return (EventKind){.read = on_print, .spans_lines = TRUE};
    const BodyReader *const tables[] = {ftrace_task_readers, ftrace_power_readers};
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const BodyReader *reader = tables[i]; reader->name; reader++)
            if (text_equal(name, text_of(reader->name)))
                return (EventKind){.read = reader->read};
    return (EventKind){.spans_lines = TRUE};
}
