/* TrackEvent: what programs write through Perfetto's SDK. */
#include "stages/parse/perfetto/track_events/annotations.h"
#include "stages/parse/perfetto/track_events/writers.h"

#define BIT(field) (G_GUINT64_CONSTANT(1) << (field))

enum { TYPE_BEGIN = 1, TYPE_END, TYPE_INSTANT, TYPE_COUNTER };

/* TrackEvent.LegacyEvent */
enum {
    LEGACY_NAME_IID = 1,
    LEGACY_PHASE = 2,
    LEGACY_DURATION_US = 3,
    LEGACY_ID = 6,
    LEGACY_ID_SCOPE = 7,
    LEGACY_BIND_ID = 8,
    LEGACY_LOCAL_ID = 10,
    LEGACY_GLOBAL_ID = 11,
    LEGACY_FLOW_DIRECTION = 13,
    LEGACY_INSTANT_SCOPE = 14,
    LEGACY_PID = 18,
    LEGACY_TID = 19
};

static const guint64 detail_fields =
    BIT(EVENT_ANNOTATIONS) | BIT(EVENT_LOCATION) | BIT(EVENT_LOCATION_IID) | BIT(EVENT_FLOWS) |
    BIT(EVENT_ENDED_FLOWS) | BIT(EVENT_OLD_FLOWS) | BIT(EVENT_OLD_ENDED_FLOWS);
static const guint64 usage_fields = BIT(EVENT_THREAD_DELTA_US) | BIT(EVENT_THREAD_US) |
                                    BIT(EVENT_INSTRUCTIONS_DELTA) | BIT(EVENT_INSTRUCTIONS);
static const guint64 own_extra_fields =
    BIT(EVENT_EXTRA_UUIDS) | BIT(EVENT_EXTRA_REAL_UUIDS) | BIT(EVENT_EXTRA_REAL_VALUES);

/* A message's fields below 64, the last of each. Only those that are present are set. */
typedef struct {
    guint64 present;
    guint64 values[64];
    Text name;
    Text inner; /* an event's legacy part, or that part's id scope */
    int categories;
} Fields;

typedef struct {
    PerfettoReader *reader;
    TrackEvents *events;
    Writer *writer;
    Text message;
    Fields own;
    Fields legacy;
    TraceEvent event;
} Reading;

static gboolean has(const Fields *fields, int number) {
    return (fields->present & BIT(number)) != 0;
}

static gint64 value_of(const Fields *fields, int number) {
    return has(fields, number) ? (gint64)fields->values[number] : 0;
}

/* `typed` counts the messages that only a schema could name, such as Chrome's own. */
static gboolean read_fields(Text message, guint32 inner, Fields *fields, gint64 *typed) {
    const guint64 known = detail_fields | own_extra_fields | BIT(EVENT_EXTRA_VALUES);
    guint64 present = 0;
    fields->categories = 0;
    fields->inner = TEXT("");
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field)) {
        if (field.number >= 64) {
            ++*typed;
            continue;
        }
        present |= BIT(field.number);
        fields->values[field.number] = field.value;
        if (field.number == EVENT_CATEGORY_IIDS || field.number == EVENT_CATEGORIES)
            fields->categories += field.type == WIRE_BYTES ? 2 : 1; /* 1: a lone iid */
        else if (field.number == EVENT_NAME)
            fields->name = field.bytes;
        else if (field.number == inner)
            fields->inner = field.bytes;
        else if (field.type == WIRE_BYTES && !(known & BIT(field.number)))
            ++*typed;
    }
    fields->present = present;
    return !proto.broken;
}

/* Older writers put the time in the event: in microseconds, on the monotonic clock. */
static gboolean read_time(Reading *reading) {
    const Fields *own = &reading->own;
    DescribedThread *thread = &reading->writer->thread;
    gint64 us = value_of(own, EVENT_ABSOLUTE_US);
    if (has(own, EVENT_DELTA_US)) {
        if (!thread->has_reference ||
            __builtin_add_overflow(thread->reference_us, value_of(own, EVENT_DELTA_US), &us))
            return FALSE;
        thread->reference_us = us;
    } else if (!us) {
        return reading->reader->packet_is_timed;
    }
    gint64 *ts_ns = &reading->event.slice.ts_ns;
    if (__builtin_mul_overflow(us, NS_PER_US, ts_ns) || !time_is_valid(*ts_ns))
        return FALSE;
    return perfetto_to_boot(reading->reader, CLOCK_ID_MONOTONIC, ts_ns) ||
           perfetto_adopt_clock(reading->reader, CLOCK_ID_MONOTONIC);
}

static gboolean read_name(Reading *reading) {
    Names *names = reading->reader->source->store->names;
    NameId *name = &reading->event.slice.name;
    gsize iid = value_of(&reading->own, EVENT_NAME_IID);
    iid = iid ? iid : (gsize)value_of(&reading->legacy, LEGACY_NAME_IID);
    if (!iid) {
        if (has(&reading->own, EVENT_NAME) && reading->own.name.size)
            *name = names_intern(names, reading->own.name);
        return TRUE;
    }
    *name = GPOINTER_TO_UINT(g_hash_table_lookup(reading->writer->names, GSIZE_TO_POINTER(iid)));
    if (*name)
        return TRUE;
    Text text;
    if (!perfetto_interned_string(reading->reader->sequence, INTERNED_EVENT_NAMES, iid, &text))
        return FALSE;
    *name = text.size ? names_intern(names, text) : NAME_NONE;
    g_hash_table_insert(reading->writer->names, GSIZE_TO_POINTER(iid), GUINT_TO_POINTER(*name));
    return TRUE;
}

static void append_category(GString *list, Text name) {
    if (list->len)
        g_string_append_c(list, ',');
    g_string_append_len(list, name.at, (gssize)name.size);
}

static CategoryId join_categories(const Reading *reading) {
    GString *list = g_string_truncate(reading->events->buffer, 0);
    GArray *iids = g_array_set_size(reading->events->numbers, 0);
    ProtoField field;
    for (Proto proto = proto_open(reading->message); proto_next(&proto, &field);) {
        if (field.number == EVENT_CATEGORY_IIDS)
            proto_append_ints(&field, iids);
        else if (field.number == EVENT_CATEGORIES)
            append_category(list, field.bytes);
    }
    Text name;
    for (guint i = 0; i < iids->len; i++)
        if (perfetto_interned_string(reading->reader->sequence, INTERNED_CATEGORIES,
                                     g_array_index(iids, guint64, i), &name))
            append_category(list, name);
    return source_category(reading->reader->source, (Text){list->str, list->len});
}

static CategoryId read_category(const Reading *reading) {
    if (reading->own.categories != 1)
        return reading->own.categories ? join_categories(reading) : 0;
    GHashTable *known = reading->writer->categories;
    gpointer iid = GSIZE_TO_POINTER(value_of(&reading->own, EVENT_CATEGORY_IIDS));
    CategoryId category = GPOINTER_TO_UINT(g_hash_table_lookup(known, iid));
    if (!category && (category = join_categories(reading)))
        g_hash_table_insert(known, iid, GUINT_TO_POINTER(category));
    return category;
}

/* With no track, an event is its sequence's thread's, unless it asks for the global track. */
static void find_track(Reading *reading, guint64 uuid) {
    TraceEvent *event = &reading->event;
    const Fields *legacy = &reading->legacy;
    const DescribedThread *thread = &reading->writer->thread;
    event->track_key = (gint64)uuid;
    if (uuid) {
        const DescribedTrack *track = track_table_find(reading->events->tracks, uuid);
        event->thread = track ? track->thread : NULL;
        event->actor = legacy->present ? track_table_owner(reading->events->tracks, track) : NULL;
        return;
    }
    if (has(legacy, LEGACY_PID) || (has(legacy, LEGACY_TID) && thread->actor)) {
        gint64 pid = has(legacy, LEGACY_PID) ? (gint32)value_of(legacy, LEGACY_PID) : thread->pid;
        gint64 tid = (gint32)value_of(legacy, LEGACY_TID);
        event->actor =
            actors_thread(reading->events->sink->actors, (ActorId){pid, .is_private = !pid},
                          (ActorId){tid ? tid : pid}, event->slice.ts_ns);
    } else if (!has(&reading->own, EVENT_TRACK_UUID) || !has(&reading->own, EVENT_TYPE)) {
        event->actor = thread->actor;
    }
    if (event->actor)
        event->thread = task_slice_track(reading->reader->source, event->actor->task);
}

static gboolean read_legacy(const Fields *legacy, TraceEvent *event) {
    enum { SCOPE_GLOBAL = 1, SCOPE_PROCESS = 2 };
    if (has(legacy, LEGACY_PHASE))
        event->phase = (char)value_of(legacy, LEGACY_PHASE);
    gint64 scope = value_of(legacy, LEGACY_INSTANT_SCOPE);
    event->instant_scope = (char)(scope == SCOPE_GLOBAL ? 'g' : scope == SCOPE_PROCESS ? 'p' : 0);
    event->id = value_of(legacy, LEGACY_ID) | value_of(legacy, LEGACY_LOCAL_ID) |
                value_of(legacy, LEGACY_GLOBAL_ID);
    if (has(legacy, LEGACY_LOCAL_ID))
        event->id_kind = EVENT_ID_IN_PROCESS;
    else if (has(legacy, LEGACY_ID) || has(legacy, LEGACY_GLOBAL_ID))
        event->id_kind = EVENT_ID_GLOBAL;
    event->id_scope = legacy->inner;
    Slice *slice = &event->slice;
    gint64 dur_us = value_of(legacy, LEGACY_DURATION_US);
    if (dur_us == -1)
        slice->dur_ns = SLICE_UNFINISHED;
    else if (dur_us < 0 || __builtin_mul_overflow(dur_us, NS_PER_US, &slice->dur_ns))
        return FALSE;
    return time_is_valid(slice->dur_ns) && time_is_valid(slice->ts_ns + slice->dur_ns) &&
           !trace_event_lacks_id(event);
}

static void add_flows(Reading *reading, const ProtoField *field) {
    GArray *ids = g_array_set_size(reading->events->numbers, 0);
    gboolean is_old = field->number == EVENT_OLD_FLOWS || field->number == EVENT_OLD_ENDED_FLOWS;
    gboolean ends = field->number == EVENT_ENDED_FLOWS || field->number == EVENT_OLD_ENDED_FLOWS;
    (is_old ? proto_append_ints : append_fixed64)(field, ids);
    for (guint i = 0; i < ids->len; i++)
        trace_event_flow(reading->events->sink, &reading->event, g_array_index(ids, guint64, i),
                         ends ? FLOW_END : FLOW_STEP);
}

static gboolean read_details(Reading *reading) {
    Annotated target = {reading->events->sink, &reading->event, reading->reader->sequence,
                        reading->events->buffer};
    gboolean whole = TRUE;
    ProtoField field;
    for (Proto proto = proto_open(reading->message); proto_next(&proto, &field);) {
        Text location = field.bytes;
        if (field.number == EVENT_ANNOTATIONS)
            whole &= annotated_add_debug(&target, field.bytes);
        else if (field.number == EVENT_LOCATION || field.number == EVENT_LOCATION_IID)
            whole &= (field.number == EVENT_LOCATION ||
                      perfetto_interned(target.sequence, INTERNED_SOURCE_LOCATIONS, field.value,
                                        &location)) &&
                     annotated_add_location(&target, location);
        else if (field.number < 64 && detail_fields & BIT(field.number))
            add_flows(reading, &field);
    }
    return whole;
}

static gboolean read_phased(Reading *reading, guint64 uuid) {
    enum { FLOW_IN = 1, FLOW_OUT = 2 };
    TraceEventSink *sink = reading->events->sink;
    TraceEvent *event = &reading->event;
    const Fields *legacy = &reading->legacy;
    if (legacy->present && !read_legacy(legacy, event))
        return FALSE;
    if (!trace_event_open(sink, event))
        return TRUE;
    event->slice.category = read_category(reading);
    find_track(reading, uuid);
    if (event->thread && (event->phase == 'B' || event->phase == 'E')) {
        reading->writer->latest_thread = event->thread;
        /* A packet is only known to be whole once its writer starts the next. */
        event->thread->may_lack_last_end = TRUE;
    }
    gboolean whole = !(reading->own.present & detail_fields) || read_details(reading);
    gint64 direction = value_of(legacy, LEGACY_FLOW_DIRECTION);
    if (direction && has(legacy, LEGACY_BIND_ID))
        trace_event_flow(sink, event, legacy->values[LEGACY_BIND_ID],
                         direction == FLOW_IN    ? FLOW_END
                         : direction == FLOW_OUT ? FLOW_START
                                                 : FLOW_STEP);
    trace_event_close(sink, event);
    return whole;
}

static void count_lacking_counter(PerfettoReader *reader) {
    perfetto_count_damage(
        reader, ISSUE_DATA_LOSS,
        "values left out as their counter track was not described before them, or "
        "is past the limit of 16,384");
}

static void read_extras(Reading *reading) {
    const Fields *own = &reading->own;
    reading->events->usage_values += (own->present & usage_fields) != 0;
    if (!(own->present & (own_extra_fields | BIT(EVENT_EXTRA_VALUES))))
        return;
    if (reading->writer->extras_are_usage && !(own->present & own_extra_fields))
        reading->events->usage_values++;
    else if (!track_events_count_extras(reading->events, reading->writer, reading->message,
                                        reading->event.slice.ts_ns))
        count_lacking_counter(reading->reader);
}

static gboolean read_counter(Reading *reading, guint64 uuid) {
    const Fields *own = &reading->own;
    if (!has(own, EVENT_VALUE) && !has(own, EVENT_REAL_VALUE))
        return FALSE;
    double value = has(own, EVENT_VALUE) ? (double)value_of(own, EVENT_VALUE)
                                         : proto_double(own->values[EVENT_REAL_VALUE]);
    if (!track_events_count(reading->events, reading->writer, uuid, &reading->event.slice, value))
        count_lacking_counter(reading->reader);
    return TRUE;
}

static gboolean read_event(PerfettoReader *reader, gint64 ts_ns, Text message) {
    Reading reading; /* not zeroed, for speed */
    TrackEvents *events = reading.events = perfetto_state(reader, PACKET_TRACK_EVENT);
    Writer *writer = reading.writer = track_events_writer(events, reader->sequence);
    reading.reader = reader;
    reading.message = message;
    reading.event = (TraceEvent){.slice = {ts_ns}, .writer = writer->id};
    if (!read_fields(message, EVENT_LEGACY, &reading.own, &events->typed_fields) ||
        !read_fields(reading.own.inner, LEGACY_ID_SCOPE, &reading.legacy, &events->typed_fields) ||
        !read_time(&reading)) {
        track_events_lose(reader);
        return FALSE;
    }
    writer->latest_ns = writer->has_written ? MAX(writer->latest_ns, reading.event.slice.ts_ns)
                                            : reading.event.slice.ts_ns;
    writer->has_written = TRUE;
    /* A slice whose name is lost still takes its end, and its time out of its parent's. */
    if (!read_name(&reading))
        perfetto_count_damage(reader, ISSUE_DATA_LOSS,
                              "track events whose interned name is missing");
    read_extras(&reading);
    guint64 uuid = has(&reading.own, EVENT_TRACK_UUID) ? reading.own.values[EVENT_TRACK_UUID]
                                                       : writer->default_uuid;
    guint64 type = value_of(&reading.own, EVENT_TYPE);
    if (type == TYPE_COUNTER)
        return read_counter(&reading, uuid);
    events->other_types += type > TYPE_COUNTER;
    if (type > TYPE_COUNTER || (!type && !has(&reading.legacy, LEGACY_PHASE)))
        return type != 0;
    reading.event.phase = " BEi"[type];
    return read_phased(&reading, uuid);
}

const PacketHandler track_event_handler = {
    .field = PACKET_TRACK_EVENT,
    .interned = INTERNED_BIT(INTERNED_CATEGORIES) | INTERNED_BIT(INTERNED_EVENT_NAMES) |
                INTERNED_BIT(INTERNED_ANNOTATION_NAMES) | INTERNED_BIT(INTERNED_SOURCE_LOCATIONS) |
                INTERNED_BIT(INTERNED_ANNOTATION_STRINGS),
    .read_timed = read_event,
    .stands_alone = TRUE,
    .open = track_events_open,
    .close = track_events_close,
    .lose = track_events_lose,
};
