#include "stages/parse/tracecat/samples.h"

#include <math.h>

#include "stages/parse/damage.h"
#include "stages/store/model/clock_rate.h"
#include "stages/store/model/tracks.h"
#include "stages/store/model/unread.h"

/* Of CPUs and of thermal zones. */
enum { MAX_MEMBERS = MAX_CPUS };

/* The CPUs or zones of one metric. */
typedef struct {
    gint64 records;
    int bound;                       /* one more than the highest member seen */
    gint64 last_record[MAX_MEMBERS]; /* that held the member, from 1 */
} Roll;

typedef struct {
    Track *track;
    double units_per_degree; /* 0 until its first reading */
    char *name;
} Zone;

struct Samples {
    Source *source;
    Roll cpu_freq, thermal;
    Zone zones[MAX_MEMBERS];
};

typedef struct {
    Samples *samples;
    gint64 ts_ns;
} Record;

/* `value` is NULL for a member that the last record had and this one lacks. */
typedef gboolean (*MemberRead)(const Record *record, int member, json_object *value);

Samples *samples_new(Source *source) {
    Samples *samples = g_new0(Samples, 1);
    samples->source = source;
    return samples;
}

void samples_free(Samples *samples) {
    for (int zone = 0; zone < MAX_MEMBERS; zone++)
        g_free(samples->zones[zone].name);
    g_free(samples);
}

/* NaN for anything but a number that a double holds exactly. */
static double number_of(json_object *value) {
    const double limit = 0x1p53;
    if (!json_object_is_type(value, json_type_int) && !json_object_is_type(value, json_type_double))
        return NAN;
    double number = json_object_get_double(value);
    return fabs(number) < limit ? number : NAN;
}

/* Reads an object whose keys are numbers. `roll` is NULL when absence means nothing. */
static gboolean read_members(const Record *record, json_object *data, Roll *roll, MemberRead read) {
    if (!json_object_is_type(data, json_type_object))
        return FALSE;
    gboolean whole = TRUE;
    struct json_object_iter entry;
    json_object_object_foreachC(data, entry) {
        guint64 member = 0;
        gboolean is_number = g_ascii_string_to_unsigned(entry.key, 10, 0, G_MAXINT, &member, NULL);
        if (member >= MAX_MEMBERS) {
            damage_past_cpu_limit(record->samples->source, "ns", record->ts_ns);
        } else if (!is_number || !entry.val || !read(record, (int)member, entry.val)) {
            whole = FALSE;
        } else if (roll) {
            roll->last_record[member] = roll->records + 1;
            roll->bound = MAX(roll->bound, (int)member + 1);
        }
    }
    if (!roll)
        return whole;
    for (int member = 0; roll->records && member < roll->bound; member++)
        if (roll->last_record[member] == roll->records)
            read(record, member, NULL);
    roll->records++;
    return whole;
}

static Track *cpu_track(const Record *record, TrackKind kind, int cpu) {
    Source *source = record->samples->source;
    source->cpu_count = MAX(source->cpu_count, cpu + 1);
    Track *track = source_cpu_track(source, kind, cpu);
    track->polled = TRUE;
    return track;
}

static Track *named_track(const Record *record, TrackKind kind, const char *name) {
    Track *track = source_named_track(record->samples->source, kind, text_of(name));
    track->polled = TRUE;
    return track;
}

static double ticks_of(json_object *cpu, const char *field) {
    return number_of(json_object_object_get(cpu, field));
}

static gboolean read_ticks(const Record *record, int cpu, json_object *value) {
    /* Guest time is already part of user and nice. */
    static const char *const busy[] = {"user", "nice", "system", "irq", "softirq", "steal"};
    double idle = ticks_of(value, "idle") + ticks_of(value, "iowait");
    double total = idle;
    for (guint i = 0; i < G_N_ELEMENTS(busy); i++)
        total += ticks_of(value, busy[i]);
    if (isnan(total))
        return FALSE;
    track_add(cpu_track(record, TRACK_CPU_TICKS_TOTAL, cpu), record->ts_ns, total);
    track_add(cpu_track(record, TRACK_CPU_TICKS_IDLE, cpu), record->ts_ns, idle);
    return TRUE;
}

/* tracecat takes a node's unit for granted, and so makes 403 GHz of Exynos's gpu_clock. */
static double true_khz(Track *track, double recorded_khz) {
    double freq_khz = clock_khz_if_too_high(recorded_khz);
    track->rescaled |= freq_khz < recorded_khz;
    return freq_khz;
}

/* A clock that is off or cannot be read shows 0, which is no frequency. */
static gboolean add_frequency(Track *track, gint64 ts_ns, double freq_khz) {
    track_add(track, ts_ns, freq_khz > 0 ? true_khz(track, freq_khz) : NAN);
    return freq_khz >= 0;
}

static gboolean add_steps(Track *track, json_object *table) {
    if (!json_object_is_type(table, json_type_array))
        return FALSE;
    for (size_t i = 0; i < json_object_array_length(table); i++) {
        double freq_khz = number_of(json_object_array_get_idx(table, i));
        if (isnan(freq_khz))
            return FALSE;
        track_add_step(track, (gint64)clock_khz_if_too_high(freq_khz));
    }
    return TRUE;
}

static gboolean read_cpu_frequency(const Record *record, int cpu, json_object *value) {
    return add_frequency(cpu_track(record, TRACK_CPU_FREQ_POLL, cpu), record->ts_ns,
                         number_of(value));
}

static gboolean read_cpu_steps(const Record *record, int cpu, json_object *value) {
    return add_steps(cpu_track(record, TRACK_CPU_FREQ_POLL, cpu), value);
}

/* Each cluster votes for a DSU frequency, and the highest wins. */
static double largest_of(json_object *data) {
    if (!json_object_is_type(data, json_type_object))
        return number_of(data);
    double largest = NAN;
    struct json_object_iter entry;
    json_object_object_foreachC(data, entry) {
        largest = fmax(largest, number_of(entry.val));
    }
    return largest;
}

static gboolean read_zone_name(const Record *record, int zone, json_object *value) {
    if (!json_object_is_type(value, json_type_string))
        return FALSE;
    Text name = text_trim(text_of(json_object_get_string(value)));
    char **known = &record->samples->zones[zone].name;
    if (name.size && !*known)
        *known = text_to_utf8(name);
    return TRUE;
}

static char *zone_title(const Samples *samples, int zone) {
    const char *name = samples->zones[zone].name;
    if (!name)
        return g_strdup_printf("zone%d", zone);
    for (int other = 0; other < MAX_MEMBERS; other++)
        if (other != zone && g_strcmp0(samples->zones[other].name, name) == 0)
            return g_strdup_printf("%s (zone%d)", name, zone);
    return g_strdup(name);
}

/* The kernel's unit is a thousandth of a degree, but older drivers give degrees or tenths. */
static double units_per_degree(double first_reading) {
    return fabs(first_reading) < 200 ? 1 : fabs(first_reading) < 1000 ? 10 : 1000;
}

static gboolean read_temperature(const Record *record, int number, json_object *value) {
    const double absolute_zero = -273;
    Zone *zone = &record->samples->zones[number];
    double reading = number_of(value);
    if (value && isnan(reading))
        return FALSE;
    if (!zone->track) {
        g_autofree char *title = zone_title(record->samples, number);
        zone->track = named_track(record, TRACK_THERMAL, title);
        zone->track->number = number;
    }
    /* tracecat writes 0 for a sensor that it could not read. */
    gboolean known = value && reading != 0;
    if (known && !zone->units_per_degree)
        zone->units_per_degree = units_per_degree(reading);
    double celsius = known ? reading / zone->units_per_degree : NAN;
    track_add(zone->track, record->ts_ns, celsius > absolute_zero ? celsius : NAN);
    return TRUE;
}

static gboolean read_device(const Record *record, Text metric, json_object *data) {
    static const struct {
        const char *name;
        TrackKind kind;
    } devices[] = {{"gpu", TRACK_GPU_FREQ}, {"ddr", TRACK_DDR_FREQ}, {"dsu", TRACK_DSU_FREQ}};
    for (guint i = 0; i < G_N_ELEMENTS(devices); i++) {
        Text rest = metric;
        if (!text_take(&rest, text_of(devices[i].name)))
            continue;
        if (text_equal(rest, TEXT("_freq")))
            return add_frequency(named_track(record, devices[i].kind, devices[i].name),
                                 record->ts_ns, largest_of(data));
        if (text_equal(rest, TEXT("_freq_table")))
            return add_steps(named_track(record, devices[i].kind, devices[i].name), data);
    }
    source_count_unread(record->samples->source, metric, 1);
    return TRUE;
}

gboolean samples_add(Samples *samples, const char *metric, gint64 ts_ns, json_object *data) {
    Record record = {samples, ts_ns};
    if (g_str_equal(metric, "stat"))
        return read_members(&record, json_object_object_get(data, "cpu"), NULL, read_ticks);
    if (g_str_equal(metric, "cpu_freq"))
        return read_members(&record, data, &samples->cpu_freq, read_cpu_frequency);
    if (g_str_equal(metric, "cpu_freq_table"))
        return read_members(&record, data, NULL, read_cpu_steps);
    if (g_str_equal(metric, "thermal_zone"))
        return read_members(&record, data, &samples->thermal, read_temperature);
    if (g_str_equal(metric, "thermal_zone_name"))
        return read_members(&record, data, NULL, read_zone_name);
    return read_device(&record, text_of(metric), data);
}
