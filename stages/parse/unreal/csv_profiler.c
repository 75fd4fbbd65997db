/* Unreal's CSV Profiler: a row for each frame, and a column for each stat. Only the header at the
 * end names the stats that appeared late, so values wait by position until then. */
#include <math.h>

#include "base/pile.h"
#include "stages/parse/input/csv.h"
#include "stages/parse/unreal/timing.h"
#include "stages/store/model/tracks.h"

enum { EVENTS, FRAME_TIME, THREAD_TIME };
enum { MAX_STATS = 8192, EVENTS_TID = 1, HELD_FRAMES = 32 };

static const CsvColumn columns[] = {
    {"EVENTS", .text = TRUE},
    {"FrameTime"},
    {"GameThreadTime|RenderThreadTime|RHIThreadTime|GPUTime", .optional = TRUE},
    {0}};

typedef struct {
    NameId name;
    Spool samples;
    double latest; /* NaN while it is absent */
} Stat;

typedef struct {
    Source *source;
    CsvReader *csv;
    GArray *stats; /* Stat, by position */
    FrameLoop loop;
    gint64 now_ns; /* the frame times so far */

    /* Thousands of spools do not fit in a cache, so each takes its values of several frames at
     * once. */
    Pile held[HELD_FRAMES]; /* double, by position */
    gint64 held_ns[HELD_FRAMES];
    int held_count;
} Capture;

/* Unreal puts EVENTS first. Where that was moved, two such common names need a further sign. */
static Probe probe(Text start) {
    g_autoptr(CsvReader) csv = csv_reader_probe(start, columns);
    return csv && (csv_reader_position(csv, EVENTS) == 0 ||
                   text_equal(csv_reader_field(csv, EVENTS), TEXT("EVENTS")) ||
                   csv_reader_position(csv, THREAD_TIME) != CSV_ABSENT)
               ? PROBE_LIKELY
               : PROBE_NO;
}

static void stat_clear(gpointer stat) {
    spool_clear(&((Stat *)stat)->samples);
}

static void make_stats(Capture *capture) {
    while ((int)capture->stats->len < capture->csv->count) {
        Stat stat = {.latest = NAN};
        spool_init(&stat.samples, capture->source->store->scratch, sizeof(TrackValue));
        g_array_append_val(capture->stats, stat);
    }
}

static void read_header(Capture *capture) {
    make_stats(capture);
    for (int position = 0; position < capture->csv->count; position++)
        g_array_index(capture->stats, Stat, position).name = names_intern(
            capture->source->store->names, text_trim(csv_reader_cell(capture->csv, position)));
}

static void add_sample(Stat *stat, gint64 ts_ns, double value) {
    if (!isnan(value) || !isnan(stat->latest))
        ((TrackValue *)spool_append(&stat->samples, ts_ns))->value = value;
    stat->latest = value;
}

static void add_events(Capture *capture) {
    Source *source = capture->source;
    for (Text events = csv_reader_field(capture->csv, EVENTS); events.size;) {
        Text event = text_take_until(&events, ';');
        const char *time = text_find(event, TEXT("##"));
        event = text_trim(time ? text_between(event.at, time) : event);
        if (!event.size)
            continue;
        Task *task = source_task(source, EVENTS_TID);
        task_list_name(source, task, 0, TEXT("Events"));
        task_add_slice(
            source, task,
            (Slice){capture->now_ns, 0, names_intern(source->store->names, event), DEPTH_INSTANT});
    }
}

static void spool_held(Capture *capture) {
    for (guint position = 0; position < capture->stats->len; position++) {
        Stat *stat = &g_array_index(capture->stats, Stat, position);
        for (int frame = 0; frame < capture->held_count; frame++) {
            const Pile *values = &capture->held[frame];
            add_sample(stat, capture->held_ns[frame],
                       position < values->count ? *pile_at(values, double, position) : NAN);
        }
    }
    capture->held_count = 0;
}

static void add_values(Capture *capture) {
    const CsvReader *csv = capture->csv;
    make_stats(capture);
    Pile *held = &capture->held[capture->held_count];
    held->count = 0;
    double *values = pile_extend(held, sizeof *values, csv->count);
    int events = csv_reader_position(csv, EVENTS);
    for (int position = 0; position < csv->count; position++) {
        Text cell = csv_reader_cell(csv, position);
        if (!cell.size || position == events) {
            values[position] = NAN;
        } else if (!csv_reader_number(csv, cell, &values[position], NULL)) {
            source_count_damage(capture->source, ISSUE_CORRUPT,
                                "cells that are no number, or can be read as two", "line",
                                csv->line);
            values[position] = NAN;
        }
    }
    capture->held_ns[capture->held_count++] = capture->now_ns;
    if (capture->held_count == HELD_FRAMES)
        spool_held(capture);
}

static void capture_clear(Capture *capture) {
    for (int frame = 0; frame < HELD_FRAMES; frame++)
        pile_clear(&capture->held[frame]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Capture, capture_clear)

static gboolean add_frame(Capture *capture) {
    const CsvReader *csv = capture->csv;
    double time_ms = 0;
    gint64 time_ns = 0;
    if (csv->unclosed ||
        !csv_reader_number(csv, csv_reader_field(csv, FRAME_TIME), &time_ms, NULL) || time_ms < 0 ||
        !seconds_to_ns(time_ms / 1000, &time_ns) || !time_is_valid(capture->now_ns + time_ns))
        return FALSE;
    add_events(capture);
    if (!time_ns)
        return TRUE;
    add_values(capture);
    frame_loop_add_start(&capture->loop, capture->now_ns);
    capture->now_ns += time_ns;
    frame_loop_add_end(&capture->loop, LOOP_GAME, capture->source, capture->now_ns);
    return TRUE;
}

/* Pairs such as "[platform],Windows". An event can be in brackets, but the third cell is not. */
static gboolean at_metadata(const CsvReader *csv) {
    Text first = csv_reader_cell(csv, 0);
    return text_equal_any_case(first, TEXT("[HasHeaderRowAtEnd]")) ||
           (text_starts(first, TEXT("[")) && text_starts(csv_reader_cell(csv, 2), TEXT("[")));
}

/* The same row, after its cells were moved with the columns. Its keys have lost their values. */
static gboolean at_scattered_metadata(const CsvReader *csv) {
    for (int position = 0; position < csv->count; position++) {
        Text cell = csv_reader_cell(csv, position);
        if (text_starts(cell, TEXT("[")) && text_ends(cell, TEXT("]")) &&
            position != csv_reader_position(csv, EVENTS))
            return TRUE;
    }
    return FALSE;
}

/* Only these are kept: others, such as loginid and commandline, identify people or hold secrets. */
static void read_metadata(Capture *capture) {
    static const char *const kept[] = {
        "platform", "config", "buildversion",  "engineversion",   "os",
        "cpu",      "gpu",    "deviceprofile", "targetframerate", "rhiname"};
    for (int position = 0; position < capture->csv->count; position++) {
        Text key = csv_reader_cell(capture->csv, position);
        if (!text_take(&key, TEXT("[")) || !text_ends(key, TEXT("]")))
            continue;
        key.size--;
        if (text_equal_any_case(key, TEXT("commandline")))
            return;
        for (guint i = 0; i < G_N_ELEMENTS(kept); i++)
            if (text_equal_any_case(key, text_of(kept[i])))
                source_set_info(capture->source, kept[i],
                                csv_reader_cell(capture->csv, position + 1));
    }
}

static Text unit_of(const char *name) {
    static const char *const timed[] = {"FrameTime",     "GameThreadTime*", "RenderThreadTime*",
                                        "RHIThreadTime", "GPUTime",         "Exclusive/*",
                                        "GPU/*"};
    for (guint i = 0; i < G_N_ELEMENTS(timed); i++)
        if (g_pattern_match_simple(timed[i], name))
            return TEXT("ms");
    return g_str_has_suffix(name, "MB") ? TEXT("MB") : TEXT("");
}

static void add_track(Capture *capture, Stat *stat, int position) {
    Source *source = capture->source;
    const char *name = names_text(source->store->names, stat->name);
    Track *track = source_named_track(source, TRACK_COUNTER, text_of(name));
    if (track->samples.count) {
        g_autofree char *second = g_strdup_printf("%s (column %d)", name, position + 1);
        track = source_named_track(source, TRACK_COUNTER, text_of(second));
    }
    track->unit = names_intern(source->store->names, unit_of(name));
    /* A last sample has no weight, so this gives the last frame its own. */
    add_sample(stat, capture->now_ns, stat->latest);
    spool_clear(&track->samples);
    track->samples = stat->samples;
    stat->samples = (Spool){0};
}

static void finish_capture(Capture *capture, gboolean ended) {
    spool_held(capture);
    int nameless = 0;
    for (guint position = 0; position < capture->stats->len; position++) {
        Stat *stat = &g_array_index(capture->stats, Stat, position);
        if (stat->samples.count && stat->name)
            add_track(capture, stat, (int)position);
        else
            nameless += stat->samples.count > 0;
    }
    frame_loop_finish(&capture->loop, capture->source);
    if (!capture->now_ns)
        source_add_issue(capture->source, ISSUE_EMPTY, "no frame follows the header");
    else if (!ended)
        source_add_issue(capture->source, ISSUE_TRUNCATED,
                         "no metadata follows line %" G_GINT64_FORMAT
                         ", so the capture was cut short",
                         capture->csv->line);
    if (nameless)
        source_add_issue(capture->source, ISSUE_DATA_LOSS,
                         "columns that no header names are left out: %d", nameless);
}

static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    g_autoptr(CsvReader) csv = csv_reader_open(input, columns, options->decimal_mark);
    if (!csv)
        return FAIL(error, ERROR_NOT_MINE, "no header with EVENTS and FrameTime");
    source->clock = SOURCE_CLOCK_OWN;
    g_autoptr(GArray) stats = g_array_new(FALSE, FALSE, sizeof(Stat));
    g_array_set_clear_func(stats, stat_clear);
    g_auto(Capture) capture = {source, csv, stats};
    gboolean ended = FALSE;
    for (Line line;; csv_reader_split(csv, &line)) {
        if (csv->count > MAX_STATS)
            return FAIL(error, ERROR_UNSUPPORTED, "line %" G_GINT64_FORMAT " has over %d columns",
                        csv->line, MAX_STATS);
        if (csv_reader_at_header(csv)) {
            if (!csv->cut)
                read_header(&capture);
        } else if (at_metadata(csv) || at_scattered_metadata(csv)) {
            if (at_metadata(csv))
                read_metadata(&capture);
            ended = TRUE;
        } else if (!csv->cut && !csv_reader_at_empty_row(csv) && !add_frame(&capture)) {
            source_count_damage(source, ISSUE_CORRUPT, "rows with no frame time", "line",
                                csv->line);
        }
        if (!input_line(input, &line))
            break;
    }
    finish_capture(&capture, ended);
    return TRUE;
}

const Format unreal_csv_profiler_format = {
    .name = "unreal_csv_profiler",
    .description = "Unreal's CSV Profiler: frame times, stats and events",
    .probe = probe,
    .parse = parse,
};
