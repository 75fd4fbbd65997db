/* A line of ftrace text, cut into columns and values. That needs nothing but the line, so any
 * thread can do it; reader.c then hands the events to the source in order. */
#pragma once

#include "base/pile.h"
#include "stages/parse/ftrace/event_body.h"
#include "stages/parse/ftrace/event_line.h"
#include "stages/parse/input/input.h"

typedef struct {
    Line line;
    gboolean is_event; /* else the rest is not set */
    gboolean spans_lines;
    EventLine columns;
    const KernelEventType *type; /* NULL for an event that is only counted */
    gboolean has_values;         /* the body is what that type prints */
    guint first_value;
} DecodedLine;

/* Remembers how lines began, and how each kind of event is laid out. One serves one thread. */
typedef struct LineDecoder LineDecoder;

LineDecoder *line_decoder_new(void);
void line_decoder_free(LineDecoder *decoder);

/* Takes `decoded->line` and sets the rest. `values` is a Pile of KernelValue, to which it adds. */
void line_decode(LineDecoder *decoder, DecodedLine *decoded, Pile *values);

enum { EVENT_NAME_BYTES = 96, EVENT_NAME_SLOTS = 256 };

/* The name that other layouts print for the event. */
Text event_usual_name(const EventLine *event, char buffer[EVENT_NAME_BYTES]);

/* For a cache of EVENT_NAME_SLOTS. The name is not empty. */
static inline size_t event_name_slot(Text name) {
    const guint8 *bytes = (const guint8 *)name.at;
    return (name.size * 61 + bytes[0] * 7 + bytes[name.size / 2] * 13 + bytes[name.size - 1]) %
           EVENT_NAME_SLOTS;
}
