/* Insights' ExportThreads and ExportTimers, which name the ids in its timing events. */
#include "stages/parse/damage.h"
#include "stages/parse/input/csv.h"
#include "stages/parse/input/scan.h"
#include "stages/parse/unreal/timing.h"

enum { ID, NAME, THIRD };

static const CsvColumn thread_columns[] = {{"Id"}, {"Name", .text = TRUE}, {"Group"}, {0}};
static const CsvColumn timer_columns[] = {{"Id"}, {"Name", .text = TRUE}, {"Type"}, {0}};

/* Other tables have such columns too, so one of Unreal's own words must be among the rows. */
static Probe probe_for(Text start, const CsvColumn *columns, int column, Text word, Text other) {
    g_autoptr(CsvReader) csv = csv_reader_probe(start, columns);
    while (csv && csv_reader_next(csv)) {
        Text cell = text_trim(csv_reader_field(csv, column));
        if (text_has_key(cell, word) || text_has_key(cell, other))
            return PROBE_LIKELY;
    }
    return PROBE_NO;
}

static Probe probe_threads(Text start) {
    return probe_for(start, thread_columns, NAME, TEXT("GameThread"), TEXT("GPU"));
}

static Probe probe_timers(Text start) {
    return probe_for(start, timer_columns, THIRD, TEXT("CPU"), TEXT("GPU"));
}

static gboolean read_names(Input *input, const CsvColumn *columns, Source *source,
                           GHashTable *names, GError **error) {
    g_autoptr(CsvReader) csv = csv_reader_open(input, columns, DECIMAL_UNKNOWN);
    if (!csv)
        return FAIL(error, ERROR_NOT_MINE, "no header with Id and Name");
    while (csv_reader_next(csv)) {
        gint64 id = 0;
        if (csv->unclosed || !csv_reader_whole(csv, csv_reader_field(csv, ID), &id)) {
            if (!csv_reader_at_header(csv))
                damage_in_line(source, UNREADABLE_ROWS, csv->line, csv->cut);
            continue;
        }
        gpointer name =
            GUINT_TO_POINTER(names_intern(source->store->names, csv_reader_field(csv, NAME)));
        gpointer known = g_hash_table_lookup(names, (gpointer)id);
        if (known && known != name)
            return FAIL(error, ERROR_CORRUPT,
                        "line %" G_GINT64_FORMAT ": id %" G_GINT64_FORMAT " already has another "
                        "name; give the exports of each trace a folder of their own",
                        csv->line, id);
        g_hash_table_insert(names, (gpointer)id, name);
    }
    return TRUE;
}

static gboolean parse_threads(Input *input, Source *source,
                              G_GNUC_UNUSED const ParseOptions *options, GError **error) {
    return read_names(input, thread_columns, source, timing_of(source)->thread_names, error);
}

static gboolean parse_timers(Input *input, Source *source,
                             G_GNUC_UNUSED const ParseOptions *options, GError **error) {
    return read_names(input, timer_columns, source, timing_of(source)->timer_names, error);
}

const Format unreal_threads_format = {
    .name = "unreal_threads",
    .description = "Unreal Insights' ExportThreads, beside its timing events",
    .role = ROLE_COMPANION,
    .family = TIMING_FAMILY,
    .probe = probe_threads,
    .parse = parse_threads,
};

const Format unreal_timers_format = {
    .name = "unreal_timers",
    .description = "Unreal Insights' ExportTimers, beside its timing events",
    .role = ROLE_COMPANION,
    .family = TIMING_FAMILY,
    .probe = probe_timers,
    .parse = parse_timers,
};
