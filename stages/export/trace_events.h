/* Writes Trace Event JSON, an event a line. Names repeat in nearly every event, so each is escaped
 * once. Write errors stay on the stream. */
#pragma once

#include "base/json_writer.h"
#include "base/names.h"

typedef struct {
    gint64 pid;
    gint64 tid;
} Lane;

typedef struct TraceEvents TraceEvents;

TraceEvents *trace_events_open(FILE *stream, const Names *names);
/* Ends the document. */
void trace_events_close(TraceEvents *events);

/* An event is: begin, its own fields, then optionally arguments and their fields, then end. */
void trace_event_begin(TraceEvents *events, char phase, Lane lane);
void trace_event_arguments(TraceEvents *events);
void trace_event_end(TraceEvents *events);

/* A name as a `key`, which lasts as long as `events`. */
const char *trace_event_key(TraceEvents *events, NameId name);
/* A `key` needs no escaping. */
void trace_event_name(TraceEvents *events, const char *key, NameId name);
void trace_event_text(TraceEvents *events, const char *key, Text text);
void trace_event_int(TraceEvents *events, const char *key, gint64 value);
void trace_event_bool(TraceEvents *events, const char *key, gboolean value);
void trace_event_real(TraceEvents *events, const char *key, double value);
void trace_event_address(TraceEvents *events, const char *key, guint64 address);
/* In microseconds, exact to the nanosecond. */
void trace_event_time(TraceEvents *events, const char *key, gint64 ns);
