/* The arguments of a track event. These return FALSE on damage. */
#pragma once

#include "stages/parse/perfetto/sequence.h"
#include "stages/parse/trace_events/trace_event.h"

/* Fields of InternedData. */
enum {
    INTERNED_CATEGORIES = 1,
    INTERNED_EVENT_NAMES = 2,
    INTERNED_ANNOTATION_NAMES = 3,
    INTERNED_SOURCE_LOCATIONS = 4,
    INTERNED_ANNOTATION_STRINGS = 29
};

typedef struct {
    TraceEventSink *sink;
    const TraceEvent *event;
    const PerfettoSequence *sequence;
    GString *buffer; /* for scratch */
} Annotated;

gboolean annotated_add_debug(const Annotated *target, Text debug_annotation);
gboolean annotated_add_location(const Annotated *target, Text source_location);
