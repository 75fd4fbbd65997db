/* The CSV of Snapdragon Profiler's command-line tool: a column a metric, and no times. */
#include "stages/parse/input/banner.h"
#include "stages/parse/snapdragon/readings.h"

#define ASSUMED_INTERVAL_NS (200 * NS_PER_MS)

/* The user picks the columns, so the header is known by any one of Qualcomm's own names. */
static const CsvColumn columns[] = {
    {"Clocks / Second|GPU % Utilization|GPU % Bus Busy|% Shaders Busy|% Shaders Stalled|"
     "% Vertex Fetch Stall|% Texture Fetch Stall|% Texture L1 Miss|% Texture L2 Miss|"
     "% Stalled on System Memory|Read Total (Bytes/sec)|Write Total (Bytes/sec)|"
     "Avg Bytes / Fragment|Avg Bytes / Vertex|Vertices Shaded / Second|Fragments Shaded / Second|"
     "CPU 0 Core Utilization|CPU 0 Core Frequency|CPU 0 Core Load|CPU 4 Core Utilization|"
     "CPU 4 Core Frequency|CPU 7 Core Utilization|CPU 7 Core Frequency|CPU 7 Core Load"},
    /* A table with one of these is not sdpcli's: it has times or draw calls of its own. */
    {"Timestamp|TimestampRaw|Time|ID", .optional = TRUE},
    {0},
};

/* Other tables name the same metrics in their rows, among cells that are no numbers. */
static gboolean has_numbers(const CsvReader *csv, gboolean all) {
    for (int position = 0; position < csv->count; position++) {
        Text cell = csv_reader_cell(csv, position);
        gboolean numeric = cell.size && (g_ascii_isdigit(*cell.at) || *cell.at == '-');
        if (cell.size && numeric != all)
            return numeric;
    }
    return all;
}

static Probe probe(Text start) {
    g_autoptr(CsvReader) csv = csv_reader_probe(start, columns);
    if (!csv || csv_reader_position(csv, 1) != CSV_ABSENT || has_numbers(csv, FALSE))
        return PROBE_NO;
    int balance = 0;
    while (csv_reader_next(csv)) {
        if (is_code_fence(csv_reader_cell(csv, 0)))
            return PROBE_NO;
        balance += has_numbers(csv, csv->title_rows > 0) ? 1 : -1;
    }
    return balance > 0 || (!balance && !csv->title_rows) ? PROBE_MAYBE : PROBE_NO;
}

static GPtrArray *read_header(const CsvReader *csv, Readings *readings) {
    GPtrArray *metrics = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (int position = 0; position < csv->count; position++) {
        Text name = csv_reader_cell(csv, position);
        Reading *metric = readings_find(readings, TEXT(""), TEXT(""), name);
        if (!name.size || !g_hash_table_add(seen, metric)) {
            g_autofree char *place = g_strdup_printf("column %d", position + 1);
            metric = readings_find(readings, text_of(place), TEXT(""), name);
        }
        g_ptr_array_add(metrics, metric);
    }
    return metrics;
}

static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    g_autoptr(CsvReader) csv = csv_reader_open(input, columns, options->decimal_mark);
    if (!csv)
        return FAIL(error, ERROR_NOT_MINE, "no header with Snapdragon Profiler's metrics");
    source->clock = SOURCE_CLOCK_OWN;
    gint64 interval_ns = options->profiler_interval_ns;
    if (!interval_ns) {
        interval_ns = ASSUMED_INTERVAL_NS;
        source_set_info(source, "interval", TEXT("200 ms assumed (formats.profiler_interval)"));
    }
    g_autoptr(Readings) readings = readings_new(source);
    g_autoptr(GPtrArray) metrics = read_header(csv, readings);
    /* The rows of a _partN file follow those of the part before. */
    gint64 ts_ns = interval_exists(source->extent) ? source->extent.end_ns + interval_ns : 0;
    while (csv_reader_next(csv)) {
        if (csv_reader_at_header(csv))
            continue;
        if (!time_is_valid(ts_ns))
            return FAIL(error, ERROR_UNSUPPORTED,
                        "line %" G_GINT64_FORMAT ": too late a time; is the interval right?",
                        csv->line);
        if (csv->unclosed || csv->count > csv->header_count ||
            (csv->cut && csv->count < csv->header_count))
            damage_in_line(source, UNREADABLE_ROWS, csv->line, csv->cut);
        else
            for (int position = 0; position < csv->count; position++)
                readings_add(readings, metrics->pdata[position], ts_ns, csv,
                             csv_reader_cell(csv, position));
        interval_include(&source->extent, ts_ns);
        ts_ns += interval_ns;
    }
    if (!readings_finish(readings))
        source_add_issue(source, ISSUE_EMPTY, "no sample follows the header; was the app running?");
    return TRUE;
}

const Format snapdragon_sdpcli_format = {
    .name = "snapdragon_sdpcli",
    .description = "The CSV of sdpcli, Snapdragon Profiler's command-line tool",
    .probe = probe,
    .parse = parse,
};
