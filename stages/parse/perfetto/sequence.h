/* The packets of one writer, and the incremental state that later ones lean on: their defaults,
 * and interned data, which names a thing once and then refers to it by number. */
#pragma once

#include "base/text.h"

/* Fields of InternedData. */
enum { INTERNED_KERNEL_SYMBOLS = 26 };
#define INTERNED_BIT(kind) (G_GUINT64_CONSTANT(1) << (kind))

/* Only a field of TracePacket below this can have a handler. */
enum { PACKET_FIELD_LIMIT = 256 };

typedef struct {
    guint32 id;
    /* Nothing was lost since the writer last cleared its state. */
    gboolean state_is_whole;
    guint64 default_clock_id; /* 0: none */
    GBytes *defaults;
    GHashTable *interned;
    /* For handlers' own incremental state, which is dropped with the rest. */
    GData *handler_state;
    guint64 carried[PACKET_FIELD_LIMIT / 64]; /* a bit for each field that it has had */
} PerfettoSequence;

PerfettoSequence *perfetto_sequence_new(guint32 id);
void perfetto_sequence_free(PerfettoSequence *sequence);

/* The writer starts afresh. */
void perfetto_sequence_clear(PerfettoSequence *sequence);
/* Packets were dropped. One may have cleared the state, so no number can be trusted any more. */
void perfetto_sequence_lose(PerfettoSequence *sequence);

/* These two copy what they keep, and return FALSE on damage. `kinds` is of INTERNED_BIT(). */
gboolean perfetto_sequence_set_defaults(PerfettoSequence *sequence, Text message);
gboolean perfetto_sequence_intern(PerfettoSequence *sequence, Text message, guint64 kinds);

/* What the three below give lasts until the next packet. */

/* A field of TracePacketDefaults, such as track_event_defaults; empty when it has none. */
Text perfetto_default(const PerfettoSequence *sequence, guint32 field);
/* The whole message with this number. FALSE when it is not known. */
gboolean perfetto_interned(const PerfettoSequence *sequence, guint32 kind, guint64 iid,
                           Text *message);
/* The text of an InternedString, or the name of a message that is laid out like one. */
gboolean perfetto_interned_string(const PerfettoSequence *sequence, guint32 kind, guint64 iid,
                                  Text *text);
