#include "stages/parse/perfetto/track_events/track_table.h"

#include "stages/parse/input/protobuf.h"
#include "stages/store/model/unread.h"

/* Past the first, a track of slices is read as if it had no name or parent. */
enum { MAX_PLAIN_TRACKS = 250000, MAX_COUNTER_TRACKS = 16384, MAX_ANCESTORS = 64 };

/* TrackDescriptor */
enum {
    UUID = 1,
    NAME = 2,
    PROCESS = 3,
    THREAD = 4,
    PARENT_UUID = 5,
    CHROME_THREAD = 7,
    COUNTER = 8,
    KEEP_APART = 9,
    STATIC_NAME = 10,
    ATRACE_NAME = 13
};

struct TrackTable {
    TraceEventSink *sink;
    GHashTable *tracks;
    const DescribedTrack *recent;
    int counters;
};

static void described_free(gpointer track) {
    g_free(((DescribedTrack *)track)->counter);
    g_free(track);
}

TrackTable *track_table_new(TraceEventSink *sink) {
    TrackTable *table = g_new(TrackTable, 1);
    *table = (TrackTable){sink,
                          g_hash_table_new_full(g_int64_hash, g_int64_equal, described_free, NULL)};
    return table;
}

void track_table_free(TrackTable *table) {
    g_hash_table_unref(table->tracks);
    g_free(table);
}

static gboolean read_thread(TrackTable *table, gint64 ts_ns, Text message, gboolean is_sandboxed,
                            DescribedThread *thread) {
    enum { PID = 1, TID = 2, THREAD_NAME = 5, REFERENCE_US = 6 };
    ProtoFlat fields;
    if (!proto_flatten(message, REFERENCE_US, &fields) || !proto_has(&fields, TID))
        return FALSE;
    gint64 pid = (gint32)fields.ints[PID];
    ActorId tid = {fields.ints[TID], .is_private = is_sandboxed || !fields.ints[TID]};
    *thread = (DescribedThread){
        actors_thread(table->sink->actors, (ActorId){pid, .is_private = !pid}, tid, ts_ns), pid,
        fields.ints[REFERENCE_US], proto_has(&fields, REFERENCE_US)};
    if (thread->actor)
        task_list_name(table->sink->source, thread->actor->task, ts_ns, fields.texts[THREAD_NAME]);
    return TRUE;
}

gboolean track_table_describe_thread(TrackTable *table, gint64 ts_ns, Text message,
                                     DescribedThread *thread) {
    return read_thread(table, ts_ns, message, FALSE, thread);
}

static gboolean read_process(TrackTable *table, gint64 ts_ns, Text message, const Actor **actor) {
    enum { PID = 1, CMDLINE = 2, PROCESS_NAME = 6 };
    ProtoFlat fields;
    if (!proto_flatten(message, PROCESS_NAME, &fields) || !proto_has(&fields, PID))
        return FALSE;
    Text name = fields.texts[PROCESS_NAME];
    ProtoField field;
    for (Proto proto = proto_open(message); !name.size && proto_next(&proto, &field);)
        if (field.number == CMDLINE)
            name = field.bytes;
    ActorId pid = {(gint32)fields.ints[PID], .is_private = !fields.ints[PID]};
    *actor = actors_thread(table->sink->actors, pid, pid, ts_ns);
    if (*actor)
        actors_name_process(table->sink->actors, *actor, name);
    return TRUE;
}

gboolean track_table_describe_process(TrackTable *table, gint64 ts_ns, Text message) {
    const Actor *actor = NULL;
    return read_process(table, ts_ns, message, &actor);
}

static gboolean read_counter(TrackTable *table, Text message, DescribedTrack *track) {
    enum { TYPE = 1, UNIT = 3, MULTIPLIER = 4, IS_INCREMENTAL = 5, UNIT_NAME = 6 };
    static const char *const units[] = {"", "ns", "", "B"};
    ProtoFlat fields;
    if (!proto_flatten(message, UNIT_NAME, &fields))
        return FALSE;
    Text unit = fields.texts[UNIT_NAME];
    if (!unit.size && (guint64)fields.ints[UNIT] < G_N_ELEMENTS(units))
        unit = text_of(units[fields.ints[UNIT]]);
    if (!track->counter) {
        track->counter = g_new0(DescribedCounter, 1);
        table->counters += !fields.ints[TYPE];
    }
    *track->counter = (DescribedCounter){fields.ints[TYPE] != 0, fields.ints[IS_INCREMENTAL] != 0,
                                         (double)MAX(fields.ints[MULTIPLIER], 1),
                                         names_intern(table->sink->source->store->names, unit),
                                         track->counter->track};
    return TRUE;
}

static gboolean read_thread_track(TrackTable *table, gint64 ts_ns, const ProtoFlat *fields,
                                  DescribedTrack *track, DescribedThread *thread) {
    enum { IS_SANDBOXED = 3 };
    ProtoFlat chrome;
    if (!proto_flatten(fields->texts[CHROME_THREAD], IS_SANDBOXED, &chrome) ||
        !read_thread(table, ts_ns, fields->texts[THREAD], chrome.ints[IS_SANDBOXED] != 0, thread))
        return FALSE;
    Source *source = table->sink->source;
    track->actor = thread->actor;
    if (track->actor && !fields->ints[KEEP_APART])
        track->thread = task_slice_track(source, track->actor->task);
    return TRUE;
}

static Text name_of(const ProtoFlat *fields) {
    enum { THREAD_NAME = 5 };
    ProtoFlat thread;
    proto_flatten(fields->texts[THREAD], THREAD_NAME, &thread);
    const Text names[] = {fields->texts[NAME], fields->texts[STATIC_NAME],
                          fields->texts[ATRACE_NAME], thread.texts[THREAD_NAME]};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].size)
            return names[i];
    return TEXT("");
}

static gboolean has_room(const TrackTable *table, const ProtoFlat *fields) {
    if (proto_has(fields, COUNTER))
        return table->counters < MAX_COUNTER_TRACKS;
    return proto_has(fields, THREAD) || proto_has(fields, PROCESS) ||
           g_hash_table_size(table->tracks) < MAX_PLAIN_TRACKS;
}

gboolean track_table_describe(TrackTable *table, gint64 ts_ns, Text message,
                              DescribedThread *thread) {
    ProtoFlat fields;
    if (!proto_flatten(message, ATRACE_NAME, &fields) || !proto_has(&fields, UUID))
        return FALSE;
    DescribedTrack *track = g_hash_table_lookup(table->tracks, &fields.ints[UUID]);
    if (!track && !has_room(table, &fields)) {
        source_count_unread(table->sink->source, TEXT("track_descriptor"), 1);
        return TRUE;
    }
    if (!track) {
        track = g_new(DescribedTrack, 1);
        *track = (DescribedTrack){(guint64)fields.ints[UUID]};
        g_hash_table_add(table->tracks, track);
    }
    /* The SDK describes a track again without what only its first description had. */
    Text name = name_of(&fields);
    if (name.size)
        track->name = names_intern(table->sink->source->store->names, name);
    if (proto_has(&fields, PARENT_UUID))
        track->parent_uuid = (guint64)fields.ints[PARENT_UUID];
    if (proto_has(&fields, THREAD))
        return read_thread_track(table, ts_ns, &fields, track, thread);
    if (proto_has(&fields, PROCESS))
        return read_process(table, ts_ns, fields.texts[PROCESS], &track->actor);
    return !proto_has(&fields, COUNTER) || read_counter(table, fields.texts[COUNTER], track);
}

const DescribedTrack *track_table_find(TrackTable *table, guint64 uuid) {
    if (!table->recent || table->recent->uuid != uuid)
        table->recent = g_hash_table_lookup(table->tracks, &uuid);
    return table->recent;
}

static const DescribedTrack *parent_of(const TrackTable *table, const DescribedTrack *track) {
    return track->parent_uuid ? g_hash_table_lookup(table->tracks, &track->parent_uuid) : NULL;
}

const Actor *track_table_owner(TrackTable *table, const DescribedTrack *track) {
    for (int up = 0; track && up < MAX_ANCESTORS; up++, track = parent_of(table, track))
        if (track->actor)
            return track->actor;
    return NULL;
}

Track *track_table_counter(TrackTable *table, const DescribedTrack *track, NameId event_name) {
    DescribedCounter *counter = track->counter;
    if (counter->track)
        return counter->track;
    Source *source = table->sink->source;
    const Names *names = source->store->names;
    NameId own = track->name ? track->name : event_name;
    g_autoptr(GString) name = g_string_new(own ? names_text(names, own) : "(no name)");
    /* Threads and groups can each have a counter of one name. */
    const DescribedTrack *above = parent_of(table, track);
    for (int up = 0; above && up < MAX_ANCESTORS; up++, above = parent_of(table, above)) {
        if (above->name && (above->thread || !above->actor))
            g_string_prepend(g_string_prepend_c(name, '/'), names_text(names, above->name));
    }
    const Actor *owner = track_table_owner(table, track);
    counter->track = owner ? source_process_counter(source, owner->process, text_of(name->str))
                           : source_named_track(source, TRACK_COUNTER, text_of(name->str));
    counter->track->unit = counter->unit;
    return counter->track;
}

LanePlace track_table_place(gpointer data, gint64 uuid) {
    TrackTable *table = data;
    const DescribedTrack *track = track_table_find(table, (guint64)uuid);
    if (track && track->thread)
        return (LanePlace){track->thread};
    const Actor *owner = track_table_owner(table, track);
    return (LanePlace){.group = lanes_group(table->sink->lanes, owner ? owner->process : NULL,
                                            track ? track->name : NAME_NONE)};
}
