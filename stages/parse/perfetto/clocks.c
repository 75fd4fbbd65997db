/* Clock snapshots, which tie each of the device's clocks to its boot clock. */
#include "stages/parse/perfetto/reader.h"
#include "stages/store/model/monotonic_clock.h"

enum { CLOCKS = 1 }; /* of ClockSnapshot */

typedef struct {
    gint64 ts_ns; /* on its own clock */
    gint64 boot_ns;
} Reading;

static void add_reading(PerfettoReader *reader, int clock_id, Reading reading) {
    if (!reader->clock_readings[clock_id])
        reader->clock_readings[clock_id] = g_array_new(FALSE, FALSE, sizeof(Reading));
    GArray *readings = reader->clock_readings[clock_id];
    if (!readings->len || g_array_index(readings, Reading, readings->len - 1).ts_ns < reading.ts_ns)
        g_array_append_val(readings, reading);
    if (clock_id == CLOCK_ID_MONOTONIC)
        source_add_clock_reading(reader->source, reading.ts_ns, reading.boot_ns);
}

static gboolean define_custom_clocks(PerfettoReader *reader, Text snapshot, ClockTime builtin) {
    gboolean whole = TRUE;
    ProtoField field;
    ProtoFlat clock;
    for (Proto proto = proto_open(snapshot); proto_next(&proto, &field);)
        if (field.number == CLOCKS && proto_flatten(field.bytes, CLOCK_FIELD_UNIT_NS, &clock) &&
            clock.ints[CLOCK_FIELD_ID] >= BUILTIN_CLOCKS)
            whole &=
                custom_clocks_define(reader->custom_clocks, reader->sequence->id, &clock, builtin);
    return whole;
}

static gboolean read_snapshot(PerfettoReader *reader, Text message) {
    gint64 times_ns[BUILTIN_CLOCKS];
    guint64 present = 0;
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field)) {
        ProtoFlat clock;
        if (field.number != CLOCKS)
            continue;
        if (!proto_flatten(field.bytes, CLOCK_FIELD_TIME, &clock))
            return FALSE;
        guint64 id = clock.ints[CLOCK_FIELD_ID];
        if (id < BUILTIN_CLOCKS && time_is_valid(clock.ints[CLOCK_FIELD_TIME])) {
            times_ns[id] = clock.ints[CLOCK_FIELD_TIME];
            present |= G_GUINT64_CONSTANT(1) << id;
        }
    }
    for (int id = 0; id < BUILTIN_CLOCKS && (present >> CLOCK_ID_BOOT & 1); id++)
        if (present >> id & 1)
            add_reading(reader, id, (Reading){times_ns[id], times_ns[CLOCK_ID_BOOT]});
    if (proto.broken || !present)
        return !proto.broken;
    int id = present >> CLOCK_ID_BOOT & 1 ? CLOCK_ID_BOOT : __builtin_ctzll(present);
    return define_custom_clocks(reader, message, (ClockTime){id, times_ns[id]});
}

static void forget_readings(PerfettoReader *reader, G_GNUC_UNUSED gpointer state) {
    if (reader->own_clock_id && reader->source->events->len)
        source_add_issue(reader->source, ISSUE_UNALIGNED_CLOCK,
                         "no snapshot before the track events ties their clock to the kernel's");
    for (int clock = 0; clock < BUILTIN_CLOCKS; clock++)
        g_clear_pointer(&reader->clock_readings[clock], g_array_unref);
}

const PacketHandler clock_snapshot_handler = {
    .field = 6, .read = read_snapshot, .close = forget_readings};

gboolean perfetto_adopt_clock(PerfettoReader *reader, guint64 clock_id) {
    if (clock_id >= BUILTIN_CLOCKS || reader->own_clock_id || reader->source->events->len ||
        reader->clock_readings[CLOCK_ID_BOOT])
        return FALSE;
    reader->own_clock_id = clock_id;
    reader->source->clock = SOURCE_CLOCK_OWN;
    return TRUE;
}

gboolean perfetto_to_boot(const PerfettoReader *reader, guint64 clock_id, gint64 *ts_ns) {
    if (clock_id == CLOCK_ID_BOOT || clock_id == reader->own_clock_id)
        return TRUE;
    const GArray *readings = clock_id < BUILTIN_CLOCKS ? reader->clock_readings[clock_id] : NULL;
    if (!readings)
        return FALSE;
    /* The last reading at or before the time, else the first. */
    guint low = 0;
    guint high = readings->len;
    while (high - low > 1) {
        guint middle = (low + high) / 2;
        if (g_array_index(readings, Reading, middle).ts_ns <= *ts_ns)
            low = middle;
        else
            high = middle;
    }
    const Reading *reading = &g_array_index(readings, Reading, low);
    return !__builtin_add_overflow(*ts_ns - reading->ts_ns, reading->boot_ns, ts_ns) &&
           time_is_valid(*ts_ns);
}
