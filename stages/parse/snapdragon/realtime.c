/* Snapdragon Profiler's realtime export, a sample a row, and tracecat's trace_info.json, which
 * puts it on the boot clock and says which part of it counts. */
#include <json.h>

#include "stages/parse/input/banner.h"
#include "stages/parse/snapdragon/readings.h"

#define FAMILY "snapdragon_realtime"

enum { MAX_INFO_BYTES = 1024 };
enum { PROCESS, CATEGORY, METRIC, TIMESTAMP, RAW, VALUE };

static const CsvColumn columns[] = {
    {"Process", .text = TRUE},
    {"Category", .optional = TRUE, .text = TRUE},
    {"Metric", .text = TRUE},
    {"Timestamp", .optional = TRUE},
    {"TimestampRaw"},
    {"Value"},
    {0},
};

/* On the device's wall clock. */
typedef struct {
    gint64 boot_ns;
    Interval recorded;
} TraceInfo;

static Probe probe_info(Text start) {
    start = text_trim(banner_pass(start, TEXT("{")).rest);
    return start.size < MAX_INFO_BYTES && text_find(start, TEXT("\"boot_time\"")) &&
                   text_find(start, TEXT("\"start_time\""))
               ? PROBE_LIKELY
               : PROBE_NO;
}

static gboolean read_info_time(const json_object *info, const char *key, gint64 *ts_ns) {
    const json_object *number = json_object_object_get(info, key);
    if (!json_object_is_type(number, json_type_int) &&
        !json_object_is_type(number, json_type_double))
        return FALSE;
    /* A double holds every microsecond of that range. */
    const gint64 limit_us = TIME_LIMIT_NS / NS_PER_US;
    double time_us = json_object_get_double(number);
    if (!(time_us >= 0 && time_us < (double)limit_us))
        return FALSE;
    *ts_ns = (gint64)time_us * NS_PER_US;
    return TRUE;
}

static gboolean parse_info(Input *input, Source *source, G_GNUC_UNUSED const ParseOptions *options,
                           GError **error) {
    Text start = banner_pass(input_peek(input, PROBE_BYTES), TEXT("{")).rest;
    g_autofree char *text = text_to_utf8((Text){start.at, MIN(start.size, MAX_INFO_BYTES)});
    json_object *object = json_tokener_parse(text);
    TraceInfo info;
    gboolean valid = read_info_time(object, "boot_time", &info.boot_ns) &&
                     read_info_time(object, "start_time", &info.recorded.start_ns) &&
                     read_info_time(object, "end_time", &info.recorded.end_ns);
    json_object_put(object);
    if (!valid)
        return FAIL(error, ERROR_CORRUPT,
                    "not a JSON object with boot_time, start_time and end_time in "
                    "microseconds");
    g_datalist_set_data_full(&source->parser_state, FAMILY, g_memdup2(&info, sizeof info), g_free);
    return TRUE;
}

static Probe probe(Text start) {
    g_autoptr(CsvReader) csv = csv_reader_probe(start, columns);
    return csv && csv_reader_is_table(csv, RAW) ? PROBE_LIKELY : PROBE_NO;
}

/* A spreadsheet saves a 16-digit number as it shows it: 1.7E+15. */
static gboolean is_rounded(Text time) {
    return time.size < strlen("1.70000500000000E+15") &&
           (text_find(time, TEXT("E+")) || text_find(time, TEXT("e+")));
}

static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    g_autoptr(CsvReader) csv = csv_reader_open(input, columns, options->decimal_mark);
    if (!csv)
        return FAIL(error, ERROR_NOT_MINE, "no header of a realtime export");
    const TraceInfo *info = g_datalist_get_data(&source->parser_state, FAMILY);
    source->clock = info ? SOURCE_CLOCK_BOOT : SOURCE_CLOCK_OWN;
    int clock = info || csv_reader_position(csv, TIMESTAMP) == CSV_ABSENT ? RAW : TIMESTAMP;
    g_autoptr(Readings) readings = readings_new(source);
    gint64 outside = 0;
    while (csv_reader_next(csv)) {
        if (csv_reader_at_header(csv))
            continue;
        Text time = csv_reader_field(csv, clock);
        Text metric = csv_reader_field(csv, METRIC);
        Text value = csv_reader_field(csv, VALUE);
        gint64 ts_ns = 0;
        if (clock == RAW && is_rounded(time))
            return FAIL(error, ERROR_CORRUPT,
                        "line %" G_GINT64_FORMAT ": TimestampRaw has been rounded, as a "
                        "spreadsheet does on saving; use the file as the profiler exported it",
                        csv->line);
        if (csv->unclosed || csv->count > csv->header_count || !metric.size ||
            (csv->cut && !value.size) || !snapdragon_time(csv, time, &ts_ns))
            damage_in_line(source, UNREADABLE_ROWS, csv->line, csv->cut);
        else if (info && (ts_ns < info->recorded.start_ns || ts_ns > info->recorded.end_ns))
            outside++;
        else
            readings_add(readings,
                         readings_find(readings, csv_reader_field(csv, PROCESS),
                                       csv_reader_field(csv, CATEGORY), metric),
                         ts_ns - (info ? info->boot_ns : 0), csv, value);
    }
    if (!readings_finish(readings))
        source_add_issue(source, ISSUE_EMPTY, "%s",
                         outside ? "no sample lies between start_time and end_time of "
                                   "trace_info.json; are the two files of one recording?"
                                 : "no sample follows the header; was a metric selected?");
    return TRUE;
}

const Format snapdragon_info_format = {
    .name = "snapdragon_info",
    .description = "tracecat's trace_info.json, which times a Snapdragon Profiler export",
    .role = ROLE_COMPANION,
    .family = FAMILY,
    .probe = probe_info,
    .parse = parse_info,
};

const Format snapdragon_realtime_format = {
    .name = FAMILY,
    .description = "Snapdragon Profiler's realtime CSV export",
    .probe = probe,
    .parse = parse,
};
