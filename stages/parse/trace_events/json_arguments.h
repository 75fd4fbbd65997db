/* JSON as the arguments of an event. Nested values are flattened, under keys such as "a.b[2]". */
#pragma once

#include "stages/parse/trace_events/json_scan.h"
#include "stages/parse/trace_events/trace_event.h"

/* Adds them under sink->key. FALSE when the JSON is broken. `buffer` is for scratch. */
gboolean json_add_arguments(TraceEventSink *sink, const TraceEvent *event, const JsonValue *value,
                            GString *buffer);
