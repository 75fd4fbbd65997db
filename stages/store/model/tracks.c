#include "stages/store/model/tracks.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(track, "id INTEGER PRIMARY KEY, source INT, kind TEXT, name TEXT, cpu INT, unit TEXT,"
                     " number INT, subsystem TEXT");
DECLARE_TABLE(frequency_step, "track INT, khz INT");

static const struct {
    const char *name;
    const char *unit;
} kinds[] = {
    [TRACK_CPU_FREQ] = {"cpu_freq", "kHz"},
    [TRACK_CPU_FREQ_POLL] = {"cpu_freq_poll", "kHz"},
    [TRACK_CPU_FREQ_MIN] = {"cpu_freq_min", "kHz"},
    [TRACK_CPU_FREQ_MAX] = {"cpu_freq_max", "kHz"},
    [TRACK_CPU_IDLE] = {"cpu_idle", ""},
    [TRACK_CPU_TICKS_TOTAL] = {"cpu_ticks_total", ""},
    [TRACK_CPU_TICKS_IDLE] = {"cpu_ticks_idle", ""},
    [TRACK_GPU_FREQ] = {"gpu_freq", "kHz"},
    [TRACK_DDR_FREQ] = {"ddr_freq", "kHz"},
    [TRACK_DSU_FREQ] = {"dsu_freq", "kHz"},
    [TRACK_THERMAL] = {"thermal", "°C"},
    [TRACK_MEMORY_PSS] = {"memory_pss", "KiB"},
    [TRACK_MEMORY_RSS] = {"memory_rss", "KiB"},
    [TRACK_ENERGY] = {"energy", "µJ"},
    [TRACK_COUNTER] = {"counter", ""},
};

static gint64 key_of(TrackKind kind, guint32 cpu_or_name) {
    return (gint64)cpu_or_name << 8 | kind;
}

static Track *find_or_add(Source *source, TrackKind kind, int cpu, NameId name,
                          const Task *writer) {
    gint64 key = key_of(kind, cpu >= 0 ? (guint32)cpu : name);
    /* Spread over the low bits too, which are all that GLib hashes. */
    key ^= writer ? (gint64)(((guint64)writer->index + 1) * 0x9e3779b97f4a7c15U << 8) : 0;
    Track *track = g_hash_table_lookup(source->track_index, &key);
    if (track)
        return track;
    Store *store = source->store;
    track = g_new(Track, 1);
    *track = (Track){.key = key,
                     .id = ++store->tracks_added,
                     .kind = kind,
                     .cpu = cpu,
                     .number = -1,
                     .name = name,
                     .subsystem = NAME_NONE,
                     .writer = writer,
                     .unit = names_intern(store->names, text_of(kinds[kind].unit))};
    spool_init(&track->samples, store->scratch, sizeof(TrackValue));
    g_ptr_array_add(source->tracks, track);
    g_hash_table_insert(source->track_index, &track->key, track);
    return track;
}

Track *source_cpu_track(Source *source, TrackKind kind, int cpu) {
    return find_or_add(source, kind, cpu, NAME_NONE, NULL);
}

Track *source_named_track(Source *source, TrackKind kind, Text name) {
    return find_or_add(source, kind, -1, names_intern(source->store->names, name), NULL);
}

Track *source_process_counter(Source *source, const Task *writer, Text name) {
    return find_or_add(source, TRACK_COUNTER, -1, names_intern(source->store->names, name), writer);
}

void track_add_step(Track *track, gint64 freq_khz) {
    enum { MAX_STEPS = 1024 };
    if (!track->steps_khz)
        track->steps_khz = g_array_new(FALSE, FALSE, sizeof(gint64));
    GArray *steps = track->steps_khz;
    guint at = 0;
    while (at < steps->len && g_array_index(steps, gint64, at) < freq_khz)
        at++;
    gboolean known = at < steps->len && g_array_index(steps, gint64, at) == freq_khz;
    if (freq_khz > 0 && !known && steps->len < MAX_STEPS)
        g_array_insert_val(steps, at, freq_khz);
}

const Track *source_find_cpu_track(const Source *source, TrackKind kind, int cpu) {
    gint64 key = key_of(kind, (guint32)cpu);
    return g_hash_table_lookup(source->track_index, &key);
}

Interval source_track_extent(const Source *source, TrackKind kind) {
    Interval extent = INTERVAL_NONE;
    for (guint i = 0; i < source->tracks->len; i++) {
        const Track *track = source->tracks->pdata[i];
        if (track->kind == kind)
            extent = interval_hull(extent, track->samples.extent);
    }
    return extent;
}

static void save(const Source *source, const Track *track) {
    Store *store = source->store;
    table_insert(store->database, &track_table, track->id, source->id, kinds[track->kind].name,
                 names_text(store->names, track->name), sql_int_unless(track->cpu, -1),
                 names_text(store->names, track->unit), sql_int_unless(track->number, -1),
                 names_text(store->names, track->subsystem));
    for (guint i = 0; track->steps_khz && i < track->steps_khz->len; i++)
        table_insert(store->database, &frequency_step_table, track->id,
                     g_array_index(track->steps_khz, gint64, i));
}

void tracks_sort(Source *source) {
    for (guint i = 0; i < source->tracks->len; i++)
        spool_sort(&((Track *)source->tracks->pdata[i])->samples);
}

void tracks_settle(Source *source) {
    for (guint i = 0; i < source->tracks->len; i++) {
        const Track *track = source->tracks->pdata[i];
        source->extent = interval_hull(source->extent, track->samples.extent);
        save(source, track);
    }
}

void track_free(Track *track) {
    g_clear_pointer(&track->steps_khz, g_array_unref);
    spool_clear(&track->samples);
    g_free(track);
}

int source_track_cpus(const Source *source, TrackKind kind) {
    int count = 0;
    for (guint i = 0; i < source->tracks->len; i++) {
        const Track *track = source->tracks->pdata[i];
        if (track->kind == kind && track->samples.count)
            count = MAX(count, track->cpu + 1);
    }
    return count;
}

static void write_counters(BtreeWriter *writer, gconstpointer data) {
    const Source *source = data;
    Row row;
    for (guint i = 0; i < source->tracks->len; i++) {
        const Track *track = source->tracks->pdata[i];
        g_auto(SpoolCursor) cursor = spool_cursor(&track->samples);
        for (const TrackValue *sample; (sample = spool_next(&cursor));) {
            row_start(&row);
            row_put_int(&row, track->id);
            row_put_int(&row, sample->ts_ns);
            row_put_number(&row, sample->value);
            btree_writer_add(writer, &row);
        }
    }
}

DECLARE_TABLE(counter, "track INT, ts INT, value NUMERIC", .write_rows = write_counters);
DECLARE_VIEW(counter_view, "SELECT ts, kind, name, cpu, value, unit FROM counter"
                           " JOIN track ON track.id = counter.track");
