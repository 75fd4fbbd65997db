/* A GPU driver's counters: a descriptor gives their names and units, and later packets values. */
#include <math.h>

#include "stages/parse/perfetto/reader.h"
#include "stages/store/model/tracks.h"

enum { GPU_COUNTER_EVENT = 52 };

typedef struct {
    char *name;
    char *unit;
    Track *track; /* from its first value */
} GpuCounter;

/* By GpuCounterDescriptor.MeasureUnit. */
static const char *const units[] = {
    "",         "bit", "kbit",      "Mbit",     "Gbit",        "Tbit", "Pbit", "B",      "kB",
    "MB",       "GB",  "TB",        "PB",       "Hz",          "kHz",  "MHz",  "GHz",    "THz",
    "PHz",      "ns",  "us",        "ms",       "s",           "min",  "h",    "vertex", "pixel",
    "triangle", "mW",  "W",         "kW",       "J",           "V",    "A",    "°C",     "°F",
    "K",        "%",   "primitive", "fragment", "instruction",
};

static void counter_free(gpointer data) {
    GpuCounter *counter = data;
    g_free(counter->name);
    g_free(counter->unit);
    g_free(counter);
}

static gpointer open_counters(G_GNUC_UNUSED PerfettoReader *reader) {
    return g_hash_table_new_full(NULL, NULL, NULL, counter_free);
}

static void close_counters(G_GNUC_UNUSED PerfettoReader *reader, gpointer counters) {
    g_hash_table_unref(counters);
}

static void append_units(GString *text, Text spec, guint32 number, const char *separator) {
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint64));
    ProtoField field;
    for (Proto proto = proto_open(spec); proto_next(&proto, &field);)
        if (field.number == number)
            proto_append_ints(&field, ids);
    for (guint i = 0; i < ids->len; i++) {
        guint64 id = g_array_index(ids, guint64, i);
        if (id && id < G_N_ELEMENTS(units))
            g_string_append_printf(text, "%s%s",
                                   text->len           ? separator
                                   : *separator == '/' ? "1/"
                                                       : "",
                                   units[id]);
    }
}

static gboolean read_spec(PerfettoReader *reader, Text message) {
    enum { ID = 1, NAME = 2, NUMERATOR = 7, DENOMINATOR = 8 };
    ProtoFlat spec;
    if (!proto_flatten(message, NAME, &spec))
        return FALSE;
    GString *unit = g_string_new(NULL);
    append_units(unit, message, NUMERATOR, " ");
    append_units(unit, message, DENOMINATOR, "/");
    GpuCounter *counter = g_new(GpuCounter, 1);
    *counter = (GpuCounter){text_to_utf8(text_trim(spec.texts[NAME])), g_string_free(unit, FALSE)};
    g_hash_table_insert(perfetto_state(reader, GPU_COUNTER_EVENT),
                        GUINT_TO_POINTER((guint32)spec.ints[ID]), counter);
    return TRUE;
}

static gboolean read_descriptor(PerfettoReader *reader, Text message) {
    enum { SPECS = 1 };
    gboolean whole = TRUE;
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field))
        if (field.number == SPECS)
            whole &= read_spec(reader, field.bytes);
    return whole && !proto.broken;
}

static Track *track_of(Source *source, GpuCounter *counter, guint32 gpu) {
    if (!gpu && counter->track)
        return counter->track;
    g_autofree char *name =
        gpu ? g_strdup_printf("%s (GPU %u)", counter->name, gpu) : g_strdup(counter->name);
    Track *track = source_named_track(source, TRACK_COUNTER, text_of(name));
    track->unit = names_intern(source->store->names, text_of(counter->unit));
    track->polled = TRUE;
    if (!gpu)
        counter->track = track;
    return track;
}

static gboolean read_value(PerfettoReader *reader, gint64 ts_ns, guint32 gpu, Text message) {
    enum { ID = 1, INT_VALUE = 2, DOUBLE_VALUE = 3 };
    ProtoFlat sample;
    if (!proto_flatten(message, DOUBLE_VALUE, &sample))
        return FALSE;
    GpuCounter *counter = g_hash_table_lookup(perfetto_state(reader, GPU_COUNTER_EVENT),
                                              GUINT_TO_POINTER((guint32)sample.ints[ID]));
    if (!counter || !*counter->name) {
        perfetto_count_damage(reader, ISSUE_UNSUPPORTED,
                              "GPU counter values left out as no descriptor names them");
        return TRUE;
    }
    double value = (double)sample.ints[INT_VALUE];
    if (proto_has(&sample, DOUBLE_VALUE))
        memcpy(&value, &sample.ints[DOUBLE_VALUE], sizeof value);
    track_add(track_of(reader->source, counter, gpu), ts_ns, isfinite(value) ? value : NAN);
    return TRUE;
}

static gboolean read_event(PerfettoReader *reader, gint64 ts_ns, Text message) {
    enum { DESCRIPTOR = 1, COUNTERS = 2, GPU_ID = 3 };
    ProtoFlat event;
    gboolean whole =
        proto_flatten(message, GPU_ID, &event) && read_descriptor(reader, event.texts[DESCRIPTOR]);
    ProtoField field;
    /* The descriptor's packet has the time 0. */
    for (Proto proto = proto_open(message); ts_ns && proto_next(&proto, &field);)
        if (field.number == COUNTERS)
            whole &= read_value(reader, ts_ns, (guint32)event.ints[GPU_ID], field.bytes);
    return whole;
}

const PacketHandler gpu_counters_handler = {
    .field = GPU_COUNTER_EVENT,
    .read_timed = read_event,
    .open = open_counters,
    .close = close_counters,
};
