/* The state of a trace's track events, and of each sequence that writes them. */
#pragma once

#include "stages/parse/perfetto/reader.h"
#include "stages/parse/perfetto/track_events/track_table.h"

/* Fields of TracePacket. */
enum {
    PACKET_TRACK_EVENT = 11,
    PACKET_PROCESS_DESCRIPTOR = 43,
    PACKET_THREAD_DESCRIPTOR = 44,
    PACKET_TRACK_DESCRIPTOR = 60
};

/* TrackEvent. TrackEventDefaults has the same numbers. */
enum {
    EVENT_DELTA_US = 1,
    EVENT_THREAD_DELTA_US = 2,
    EVENT_CATEGORY_IIDS = 3,
    EVENT_ANNOTATIONS = 4,
    EVENT_LEGACY = 6,
    EVENT_INSTRUCTIONS_DELTA = 8,
    EVENT_TYPE = 9,
    EVENT_NAME_IID = 10,
    EVENT_TRACK_UUID = 11,
    EVENT_EXTRA_VALUES = 12,
    EVENT_ABSOLUTE_US = 16,
    EVENT_THREAD_US = 17,
    EVENT_INSTRUCTIONS = 20,
    EVENT_CATEGORIES = 22,
    EVENT_NAME = 23,
    EVENT_VALUE = 30,
    EVENT_EXTRA_UUIDS = 31,
    EVENT_LOCATION = 33,
    EVENT_LOCATION_IID = 34,
    EVENT_OLD_FLOWS = 36,
    EVENT_OLD_ENDED_FLOWS = 42,
    EVENT_REAL_VALUE = 44,
    EVENT_EXTRA_REAL_UUIDS = 45,
    EVENT_EXTRA_REAL_VALUES = 46,
    EVENT_FLOWS = 47,
    EVENT_ENDED_FLOWS = 48,
};

typedef struct {
    guint32 id;
    /* Where and when it last wrote, which is where a loss would begin. */
    SliceTrack *latest_thread;
    gint64 latest_ns;
    gboolean has_written;

    /* The rest is incremental state. */
    gboolean is_current; /* its sequence has not dropped its state since */
    GBytes *defaults;    /* the sequence's, when the next four were taken from them */
    guint64 default_uuid;
    GArray *extra_uuids; /* guint64 */
    GArray *extra_real_uuids;
    gboolean extras_are_usage;
    DescribedThread thread;
    GHashTable *names;      /* iid -> NameId */
    GHashTable *categories; /* iid -> CategoryId */
    GHashTable *totals;     /* DescribedCounter -> double, of incremental counters */
} Writer;

typedef struct {
    TraceEventSink *sink;
    TrackTable *tracks;
    GHashTable *writers;
    Writer *recent;
    GString *buffer;
    GArray *numbers; /* guint64; these two are for scratch */
    GArray *uuids;
    gint64 usage_values; /* these three are not read */
    gint64 typed_fields;
    gint64 other_types;
} TrackEvents;

gpointer track_events_open(PerfettoReader *reader);
void track_events_close(PerfettoReader *reader, gpointer state);
void track_events_lose(PerfettoReader *reader);

/* That of the packet being read. */
Writer *track_events_writer(TrackEvents *events, PerfettoSequence *sequence);

/* counters.c: these return FALSE when the track is no counter. */
gboolean track_events_count(TrackEvents *events, Writer *writer, guint64 uuid, const Slice *event,
                            double value);
/* The values that ride on an event of any type. */
gboolean track_events_count_extras(TrackEvents *events, Writer *writer, Text message, gint64 ts_ns);
/* Appends a repeated fixed64 or double field's bits, packed or not, to an array of guint64. */
void append_fixed64(const ProtoField *field, GArray *values);
