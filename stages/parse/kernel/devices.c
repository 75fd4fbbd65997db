#include "stages/parse/kernel/devices.h"

#include "stages/store/model/clock_rate.h"

static Track *add(Source *source, TrackKind kind, Text name, gint64 ts_ns, double value) {
    Track *track = source_named_track(source, kind, name);
    track_add(track, ts_ns, value);
    return track;
}

static Track *add_change(Source *source, TrackKind kind, Text name, gint64 ts_ns, double value) {
    Track *track = add(source, kind, name, ts_ns, value);
    track->on_change = TRUE;
    return track;
}

void device_gpu_frequency(Source *source, gint64 ts_ns, gint64 gpu_id, double freq_khz) {
    char name[32];
    g_snprintf(name, sizeof name, "gpu%" G_GINT64_FORMAT, gpu_id);
    double khz = clock_khz_if_too_high(freq_khz);
    add_change(source, TRACK_GPU_FREQ, text_of(name), ts_ns, khz)->rescaled |= khz < freq_khz;
}

void device_gpu_poll(Source *source, gint64 ts_ns, double freq_khz) {
    double khz = clock_khz_if_too_high(freq_khz);
    add(source, TRACK_GPU_FREQ, TEXT("gpu0"), ts_ns, khz)->rescaled |= khz < freq_khz;
}

static TrackKind kind_of_device(Text name) {
    /* Qualcomm's bandwidth and latency voters are named after what they vote on, so come first. */
    static const struct {
        const char *part;
        TrackKind kind;
    } parts[] = {
        {"bw", TRACK_COUNTER},      {"-lat", TRACK_COUNTER},     {"memlat", TRACK_COUNTER},
        {"latency", TRACK_COUNTER}, {"busmon", TRACK_COUNTER},   {"mif", TRACK_DDR_FREQ},
        {"ddr", TRACK_DDR_FREQ},    {"dvfsrc", TRACK_DDR_FREQ},  {"dsu", TRACK_DSU_FREQ},
        {"mali", TRACK_GPU_FREQ},   {"kgsl-3d", TRACK_GPU_FREQ}, {"gpu", TRACK_GPU_FREQ},
    };
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
        if (text_find(name, text_of(parts[i].part)))
            return parts[i].kind;
    return TRACK_COUNTER;
}

/* Drivers report kHz or Hz without saying which. No clock runs at 15 GHz, or under 15 MHz. */
static double in_unit_of(TrackKind kind, double value) {
    const double lowest_hz = 15e6;
    return kind != TRACK_COUNTER && value >= lowest_hz ? value / 1000 : value;
}

Track *device_devfreq(Source *source, gint64 ts_ns, Text name, double value) {
    TrackKind kind = kind_of_device(name);
    return add_change(source, kind, name, ts_ns, in_unit_of(kind, value));
}

void device_clock_rate(Source *source, GHashTable *clocks, gint64 ts_ns, Text name, double value) {
    gpointer key = GUINT_TO_POINTER(names_intern(source->store->names, name));
    Track *track = g_hash_table_lookup(clocks, key);
    if (track)
        track_add(track, ts_ns, in_unit_of(track->kind, value));
    else
        g_hash_table_insert(clocks, key,
                            text_find(name, TEXT("devfreq"))
                                ? device_devfreq(source, ts_ns, name, value)
                                : add_change(source, TRACK_COUNTER, name, ts_ns, value));
}

Track *device_temperature(Source *source, gint64 ts_ns, Text zone, double celsius) {
    return add(source, TRACK_THERMAL, zone, ts_ns, celsius);
}
