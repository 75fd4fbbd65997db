#include "stages/parse/snapdragon/readings.h"

#include <math.h>

#include "stages/store/model/tracks.h"

enum { NAMINGS = 3, MAX_METRICS = 10000 };

struct Reading {
    char *names[NAMINGS]; /* from the shortest to the fullest */
    Spool samples;
};

struct Readings {
    Source *source;
    GPtrArray *all; /* Reading *, by the id of the fullest name, less 1 */
    Names *full_names;
    GString *key;
};

static void reading_free(gpointer data) {
    Reading *reading = data;
    for (int naming = 0; naming < NAMINGS; naming++)
        g_free(reading->names[naming]);
    spool_clear(&reading->samples);
    g_free(reading);
}

Readings *readings_new(Source *source) {
    Readings *readings = g_new(Readings, 1);
    *readings = (Readings){source, g_ptr_array_new_with_free_func(reading_free), names_new(),
                           g_string_new(NULL)};
    return readings;
}

void readings_free(Readings *readings) {
    if (!readings)
        return;
    g_ptr_array_unref(readings->all);
    names_free(readings->full_names);
    g_string_free(readings->key, TRUE);
    g_free(readings);
}

static Text without_index(Text metric) {
    if (!text_ends(metric, TEXT("]")))
        return metric;
    size_t size = metric.size - 1;
    while (size && g_ascii_isdigit(metric.at[size - 1]))
        size--;
    gboolean indexed = size > 1 && size < metric.size - 1 && metric.at[size - 1] == '[';
    return indexed ? text_trim((Text){metric.at, size - 1}) : metric;
}

static Text qualified(GString *name, Text process, Text category, Text metric) {
    g_string_truncate(name, 0);
    if (process.size && !text_equal_any_case(process, TEXT("Global")))
        g_string_append(g_string_append_len(name, process.at, (gssize)process.size), ": ");
    if (category.size)
        g_string_append(g_string_append_len(name, category.at, (gssize)category.size), ": ");
    g_string_append_len(name, metric.at, (gssize)metric.size);
    return (Text){name->str, name->len};
}

Reading *readings_find(Readings *readings, Text process, Text category, Text metric) {
    Text full = qualified(readings->key, process, category, metric);
    NameId id = readings->all->len < MAX_METRICS ? names_intern(readings->full_names, full)
                                                 : names_find(readings->full_names, full);
    if (id <= readings->all->len)
        return id == NAME_NONE ? NULL : readings->all->pdata[id - 1];
    Reading *reading = g_new(Reading, 1);
    reading->names[0] = text_to_utf8(without_index(metric));
    reading->names[2] = text_to_utf8(full);
    reading->names[1] = text_to_utf8(qualified(readings->key, process, TEXT(""), metric));
    spool_init(&reading->samples, readings->source->store->scratch, sizeof(TrackValue));
    g_ptr_array_add(readings->all, reading);
    return reading;
}

static gboolean is_not_finite(Text cell) {
    static const char *const spellings[] = {"nan", "-nan", "inf", "-inf", "infinity", "-infinity"};
    for (guint i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (text_equal_any_case(cell, text_of(spellings[i])))
            return TRUE;
    return FALSE;
}

void readings_add(Readings *readings, Reading *reading, gint64 ts_ns, const CsvReader *csv,
                  Text cell) {
    if (!cell.size)
        return;
    if (!reading) {
        source_count_damage(readings->source, ISSUE_UNSUPPORTED,
                            "samples of metrics past the first 10000", "line", csv->line);
        return;
    }
    double value = NAN;
    if (!is_not_finite(cell) && !csv_reader_number(csv, cell, &value, NULL)) {
        source_count_damage(readings->source, ISSUE_CORRUPT,
                            "values that are not numbers, or have an unclear decimal mark", "line",
                            csv->line);
        value = NAN;
    }
    ((TrackValue *)spool_append(&reading->samples, ts_ns))->value = value;
}

static void add_counter(Source *source, const Reading *reading, const char *name) {
    Track *track = source_named_track(source, TRACK_COUNTER, text_of(name));
    track->polled = TRUE;
    if (strchr(reading->names[0], '%') || g_str_has_suffix(name, "Core Utilization"))
        track->unit = names_intern(source->store->names, TEXT("%"));
    g_auto(SpoolCursor) cursor = spool_cursor(&reading->samples);
    const TrackValue *sample = NULL;
    while ((sample = spool_next(&cursor)))
        track_add(track, sample->ts_ns, sample->value);
}

static GHashTable *count_names(const Readings *readings, int naming) {
    GHashTable *counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < readings->all->len; i++) {
        char *name = ((Reading *)readings->all->pdata[i])->names[naming];
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, name));
        g_hash_table_insert(counts, name, GINT_TO_POINTER(count + 1));
    }
    return counts;
}

gboolean readings_finish(Readings *readings) {
    g_autoptr(GHashTable) shortest = count_names(readings, 0);
    g_autoptr(GHashTable) by_process = count_names(readings, 1);
    GHashTable *counts[] = {shortest, by_process};
    gboolean any = FALSE;
    for (guint i = 0; i < readings->all->len; i++) {
        const Reading *reading = readings->all->pdata[i];
        int naming = 0;
        while (naming < NAMINGS - 1 &&
               GPOINTER_TO_INT(g_hash_table_lookup(counts[naming], reading->names[naming])) > 1)
            naming++;
        if (reading->samples.count)
            add_counter(readings->source, reading, reading->names[naming]);
        any |= reading->samples.count > 0;
    }
    return any;
}

gboolean snapdragon_time(const CsvReader *csv, Text cell, gint64 *ts_ns) {
    gint64 time_us = 0;
    if (!csv_reader_whole(csv, cell, &time_us) || time_us < 0 ||
        time_us >= TIME_LIMIT_NS / NS_PER_US)
        return FALSE;
    *ts_ns = time_us * NS_PER_US;
    return TRUE;
}
