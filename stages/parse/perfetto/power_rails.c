/* Power rails: descriptors name them, and later packets give each one's energy since boot. */
#include "stages/parse/perfetto/reader.h"
#include "stages/store/model/tracks.h"

enum { POWER_RAILS = 40, MAX_RAILS = 1024 };

typedef struct {
    Track *track; /* NULL when another recorder already gives this rail */
    gint64 last_ms;
} Rail;

typedef struct {
    GHashTable *by_key; /* rail_key() -> Rail * */
    GHashTable *named;  /* the Track * that have a Rail */
} Rails;

static gpointer open_rails(G_GNUC_UNUSED PerfettoReader *reader) {
    Rails *rails = g_new(Rails, 1);
    *rails = (Rails){g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
                     g_hash_table_new(NULL, NULL)};
    return rails;
}

static void close_rails(G_GNUC_UNUSED PerfettoReader *reader, gpointer state) {
    Rails *rails = state;
    g_hash_table_unref(rails->by_key);
    g_hash_table_unref(rails->named);
    g_free(rails);
}

/* An index means something only within its session, whose id is random. */
static gint64 rail_key(gint64 session, gint64 index) {
    return (gint64)((guint64)session * MAX_RAILS + (guint64)index);
}

static gboolean read_descriptor(PerfettoReader *reader, gint64 session, Text message) {
    enum { INDEX = 1, NAME = 2, SUBSYSTEM = 3 };
    Rails *rails = perfetto_state(reader, POWER_RAILS);
    ProtoFlat descriptor;
    if (!proto_flatten(message, SUBSYSTEM, &descriptor))
        return FALSE;
    Text name = text_trim(descriptor.texts[NAME]);
    gint64 key = rail_key(session, descriptor.ints[INDEX]);
    if (!name.size || g_hash_table_contains(rails->by_key, &key))
        return TRUE;
    if (g_hash_table_size(rails->by_key) == MAX_RAILS) {
        perfetto_count_damage(reader, ISSUE_UNSUPPORTED, "power rails past the limit of 1024");
        return TRUE;
    }
    Track *track = source_named_track(reader->source, TRACK_ENERGY, name);
    Text subsystem = text_trim(descriptor.texts[SUBSYSTEM]);
    track->subsystem = names_intern(reader->source->store->names, subsystem);
    track->polled = TRUE;
    Rail *rail = g_new(Rail, 1);
    *rail = (Rail){g_hash_table_add(rails->named, track) ? track : NULL};
    g_hash_table_insert(rails->by_key, g_memdup2(&key, sizeof key), rail);
    return TRUE;
}

/* The meter's own time is the more exact, where it is on the boot clock as it should be. */
static gint64 time_of_reading(gint64 packet_ns, gint64 meter_ms) {
    const gint64 farthest_ns = 5 * NS_PER_S;
    if (meter_ms <= 0 || meter_ms >= TIME_LIMIT_NS / NS_PER_MS)
        return packet_ns;
    gint64 meter_ns = meter_ms * NS_PER_MS;
    return ABS(meter_ns - packet_ns) < farthest_ns ? meter_ns : packet_ns;
}

static gboolean read_energy(PerfettoReader *reader, gint64 ts_ns, gint64 session, Text message) {
    enum { INDEX = 1, TIME_MS = 2, ENERGY_UJ = 3 };
    const Rails *rails = perfetto_state(reader, POWER_RAILS);
    ProtoFlat reading;
    if (!proto_flatten(message, ENERGY_UJ, &reading) || !proto_has(&reading, ENERGY_UJ))
        return FALSE;
    gint64 key = rail_key(session, reading.ints[INDEX]);
    Rail *rail = g_hash_table_lookup(rails->by_key, &key);
    if (!rail) {
        perfetto_count_damage(reader, ISSUE_DATA_LOSS,
                              "power readings left out as no descriptor names their rail");
        return TRUE;
    }
    /* A meter that is asked sooner than it samples repeats its last reading. */
    gint64 meter_ms = reading.ints[TIME_MS];
    if (rail->track && (!meter_ms || meter_ms != rail->last_ms))
        track_add(rail->track, time_of_reading(ts_ns, meter_ms),
                  (double)(guint64)reading.ints[ENERGY_UJ]);
    rail->last_ms = meter_ms;
    return TRUE;
}

static gboolean read_rails(PerfettoReader *reader, gint64 ts_ns, Text message) {
    enum { DESCRIPTOR = 1, ENERGY = 2, SESSION = 3 };
    ProtoFlat packet;
    gboolean whole = proto_flatten(message, SESSION, &packet);
    ProtoField field;
    for (Proto proto = proto_open(message); proto_next(&proto, &field);)
        if (field.number == DESCRIPTOR)
            whole &= read_descriptor(reader, packet.ints[SESSION], field.bytes);
    for (Proto proto = proto_open(message); proto_next(&proto, &field);)
        if (field.number == ENERGY)
            whole &= read_energy(reader, ts_ns, packet.ints[SESSION], field.bytes);
    return whole;
}

const PacketHandler power_rails_handler = {
    .field = POWER_RAILS,
    .read_timed = read_rails,
    .open = open_rails,
    .close = close_rails,
};
