/* An event of Chrome's Trace Event Format, whose letter, its phase, says what it does. JSON traces
 * are lists of these, and Perfetto's track events are read as such too. A reader fills one in,
 * then:
 *
 *     if (trace_event_open(sink, &event)) {
 *         trace_event_argument(sink, &event, value);  // for each, with sink->key set
 *         trace_event_close(sink, &event);
 *     }
 */
#pragma once

#include "stages/parse/trace_events/actors.h"
#include "stages/parse/trace_events/lanes.h"

enum { MAX_EVENT_ARGUMENTS = 1024, MAX_ARGUMENT_LEVELS = 32, MAX_ARGUMENT_KEY_BYTES = 1024 };

#define PAST_ACTOR_LIMIT "events of threads past the limit of 16,384, left out"

typedef struct {
    Source *source;
    const char *unread_prefix;
    Actors *actors;
    Lanes *lanes;
    GString *key;  /* of the argument being read, such as "data.sizes[2]" */
    GArray *flows; /* FlowStep, of the event being read */
    GString *counter_name;
    int arguments; /* of that event, so far */
    NameId flow_name;
    gint64 arguments_left_out;
    gint64 unread_phases[256];
} TraceEventSink;

typedef enum { EVENT_ID_NONE, EVENT_ID_GLOBAL, EVENT_ID_IN_PROCESS } EventIdKind;

typedef struct {
    char phase;
    Slice slice;        /* its time, name and category, and the duration of an X */
    const Actor *actor; /* can be NULL */
    /* Where it lies, unless its phase says otherwise: on a thread, or else under that key. */
    SliceTrack *thread;
    gint64 track_key;
    guint32 writer;
    char instant_scope; /* 'g' for the system, 'p' for the process */
    EventIdKind id_kind;
    guint64 id;
    Text id_scope;
} TraceEvent;

typedef struct {
    ArgType type;
    gint64 integer; /* also a boolean */
    double real;
    Text text;
} ArgumentValue;

TraceEventSink *trace_event_sink_new(Source *source, const char *unread_prefix);
/* Hands the rest to the source, and frees the sink. See lanes_close(). */
void trace_event_sink_close(TraceEventSink *sink, LaneFinder find, gpointer data);

/* Whether its phase lacks a field, such as the id of an asynchronous one. */
gboolean trace_event_lacks_id(const TraceEvent *event);
/* FALSE for a phase that is not read, which is counted. */
gboolean trace_event_open(TraceEventSink *sink, const TraceEvent *event);
void trace_event_argument(TraceEventSink *sink, const TraceEvent *event, ArgumentValue value);
/* Makes the event a step of that flow. */
void trace_event_flow(TraceEventSink *sink, const TraceEvent *event, guint64 id, FlowRole role);
void trace_event_close(TraceEventSink *sink, const TraceEvent *event);

/* These two extend sink->key, and return the length to cut it back to. */
gsize trace_event_enter_member(TraceEventSink *sink, Text name);
gsize trace_event_enter_element(TraceEventSink *sink, guint index);
