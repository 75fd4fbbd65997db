#include "stages/parse/perfetto/track_events/writers.h"

#include "stages/store/model/unread.h"

static GArray *numbers_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(guint64));
}

static Writer *writer_new(guint32 id) {
    Writer *writer = g_new(Writer, 1);
    *writer = (Writer){id,
                       .extra_uuids = numbers_new(),
                       .extra_real_uuids = numbers_new(),
                       .names = g_hash_table_new(NULL, NULL),
                       .categories = g_hash_table_new(NULL, NULL),
                       .totals = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return writer;
}

static void writer_free(gpointer data) {
    Writer *writer = data;
    g_clear_pointer(&writer->defaults, g_bytes_unref);
    g_array_unref(writer->extra_uuids);
    g_array_unref(writer->extra_real_uuids);
    g_hash_table_unref(writer->names);
    g_hash_table_unref(writer->categories);
    g_hash_table_unref(writer->totals);
    g_free(writer);
}

static void forget_state(gpointer data) {
    Writer *writer = data;
    writer->is_current = FALSE;
    writer->thread = (DescribedThread){0};
    g_hash_table_remove_all(writer->names);
    g_hash_table_remove_all(writer->categories);
    g_hash_table_remove_all(writer->totals);
}

static void take_defaults(Writer *writer, const PerfettoSequence *sequence) {
    g_clear_pointer(&writer->defaults, g_bytes_unref);
    writer->defaults = sequence->defaults ? g_bytes_ref(sequence->defaults) : NULL;
    writer->default_uuid = 0;
    writer->extra_uuids->len = writer->extra_real_uuids->len = 0;
    writer->extras_are_usage = FALSE;
    ProtoField field;
    Proto proto = proto_open(perfetto_default(sequence, PACKET_TRACK_EVENT));
    while (proto_next(&proto, &field)) {
        if (field.number == EVENT_TRACK_UUID)
            writer->default_uuid = field.value;
        else if (field.number == EVENT_EXTRA_UUIDS)
            proto_append_ints(&field, writer->extra_uuids);
        else if (field.number == EVENT_EXTRA_REAL_UUIDS)
            proto_append_ints(&field, writer->extra_real_uuids);
    }
}

Writer *track_events_writer(TrackEvents *events, PerfettoSequence *sequence) {
    gpointer key = GUINT_TO_POINTER(sequence->id);
    if (!events->recent || events->recent->id != sequence->id)
        events->recent = g_hash_table_lookup(events->writers, key);
    if (!events->recent)
        g_hash_table_insert(events->writers, key, events->recent = writer_new(sequence->id));
    Writer *writer = events->recent;
    if (!writer->is_current)
        g_datalist_set_data_full(&sequence->handler_state, "track events", writer, forget_state);
    writer->is_current = TRUE;
    if (writer->defaults != sequence->defaults)
        take_defaults(writer, sequence);
    return writer;
}

gpointer track_events_open(PerfettoReader *reader) {
    TrackEvents *events = g_new(TrackEvents, 1);
    TraceEventSink *sink = trace_event_sink_new(reader->source, "track_event");
    *events = (TrackEvents){sink,
                            track_table_new(sink),
                            g_hash_table_new_full(NULL, NULL, NULL, writer_free),
                            .buffer = g_string_new(NULL),
                            numbers_new(),
                            numbers_new()};
    return events;
}

static void count_unread(Source *source, const char *what, gint64 count) {
    if (count)
        source_count_unread_of(source, "track_event", text_of(what), count);
}

void track_events_close(PerfettoReader *reader, gpointer state) {
    TrackEvents *events = state;
    trace_event_sink_close(events->sink, track_table_place, events->tracks);
    count_unread(reader->source, "thread_usage", events->usage_values);
    count_unread(reader->source, "typed_fields", events->typed_fields);
    count_unread(reader->source, "other_types", events->other_types);
    track_table_free(events->tracks);
    g_hash_table_unref(events->writers);
    g_string_free(events->buffer, TRUE);
    g_array_unref(events->numbers);
    g_array_unref(events->uuids);
    g_free(events);
}

/* An end that follows a loss may belong to a begin that was lost, so it must close nothing older.
 */
void track_events_lose(PerfettoReader *reader) {
    TrackEvents *events = perfetto_state(reader, PACKET_TRACK_EVENT);
    Writer *writer = reader->sequence ? g_hash_table_lookup(events->writers,
                                                            GUINT_TO_POINTER(reader->sequence->id))
                                      : NULL;
    if (!writer || !writer->has_written)
        return;
    LaneMark loss = {.slice = {writer->latest_ns}, .writer = writer->id, .kind = LANE_LOSS};
    lanes_add(events->sink->lanes, &loss);
    if (writer->latest_thread)
        thread_add_mark(reader->source, writer->latest_thread, &loss);
}

static gboolean read_track_descriptor(PerfettoReader *reader, Text message) {
    TrackEvents *events = perfetto_state(reader, PACKET_TRACK_EVENT);
    Writer *writer = track_events_writer(events, reader->sequence);
    return track_table_describe(events->tracks, MAX(reader->latest_ns, writer->latest_ns), message,
                                &writer->thread);
}

static gboolean read_thread_descriptor(PerfettoReader *reader, Text message) {
    TrackEvents *events = perfetto_state(reader, PACKET_TRACK_EVENT);
    Writer *writer = track_events_writer(events, reader->sequence);
    return track_table_describe_thread(events->tracks, MAX(reader->latest_ns, writer->latest_ns),
                                       message, &writer->thread);
}

static gboolean read_process_descriptor(PerfettoReader *reader, Text message) {
    TrackEvents *events = perfetto_state(reader, PACKET_TRACK_EVENT);
    return track_table_describe_process(events->tracks, reader->latest_ns, message);
}

/* A descriptor is needed even when its own time is not known. */
const PacketHandler track_descriptor_handler = {PACKET_TRACK_DESCRIPTOR,
                                                .read = read_track_descriptor};
const PacketHandler thread_descriptor_handler = {PACKET_THREAD_DESCRIPTOR,
                                                 .read = read_thread_descriptor};
const PacketHandler process_descriptor_handler = {PACKET_PROCESS_DESCRIPTOR,
                                                  .read = read_process_descriptor};
