/* One event of a Chrome JSON trace. */
#pragma once

#include "stages/parse/trace_events/json_scan.h"
#include "stages/parse/trace_events/trace_event.h"

typedef enum {
    KEY_PH,
    KEY_TS,
    KEY_DUR,
    KEY_PID,
    KEY_TID,
    KEY_NAME,
    KEY_CAT,
    KEY_ARGS,
    KEY_ID,
    KEY_ID2,
    KEY_S,
    KEY_SCOPE,
    KEY_BIND_ID,
    KEY_FLOW_IN,
    KEY_FLOW_OUT,
    KEY_OTHER,
} JsonEventKey;

typedef struct {
    guint present; /* a bit for each key; the other values are not set */
    JsonValue values[KEY_OTHER + 1];
} JsonEvent;

static inline gboolean json_event_has(const JsonEvent *event, JsonEventKey key) {
    return (event->present >> key & 1) != 0;
}

/* At its opening brace. After a fault, `event` has the members before it. */
JsonFault json_event_scan(JsonScan *scan, JsonEvent *event);

typedef struct {
    TraceEventSink *sink;
    GString *buffer;
    GString *category_text; /* the latest event's */
    CategoryId category;
    gint64 events; /* that were whole */
} JsonEventReader;

/* `offset` is for the report of damage. */
void json_event_read(JsonEventReader *reader, const JsonEvent *json, gint64 offset);
