/* Timing events as rows: those of Insights' ExportTimingEvents, of the MinimalTimerExporter and of
 * `sppipe export timing`. */
#include "base/csv_writer.h"
#include "stages/parse/damage.h"
#include "stages/parse/input/csv.h"
#include "stages/parse/unreal/exporter_rows.h"
#include "stages/parse/unreal/timing.h"

enum {
    THREAD_ID,
    THREAD_NAME,
    TIMER_ID,
    NAME,
    START,
    END,
    DURATION,
    DEPTH,
    METADATA,
    FUSED,
    COLUMNS
};

/* Any subset can be there, but a row needs two of the three times. */
static const CsvColumn columns[COLUMNS + 1] = {
    {"ThreadId", TRUE},
    {"ThreadName", TRUE, TRUE},
    {"TimerId", TRUE},
    {"Name|TimerName", TRUE, TRUE},
    {"Start|StartTime", TRUE},
    {"End|EndTime", TRUE},
    {"Duration", TRUE},
    {"Depth|DepthMetadata", TRUE},
    {"Metadata", TRUE, TRUE},
    {"DepthMetadata", TRUE}, /* the exporter's one name for its last two columns */
};

typedef struct {
    Interval written; /* as rounded in the file */
    Interval placed;
} Ancestor;

typedef struct {
    CsvReader *csv;
    Source *source;
    Timing *timing;
    gboolean from_insights;
    int metadata_position;
    GString *name;
    GString *metadata;

    /* The last row and its ancestors, by depth. */
    GArray *ancestors;
    gint64 ancestors_tid;
} Rows;

static gboolean has(const CsvReader *csv, int column) {
    return csv_reader_position(csv, column) != CSV_ABSENT;
}

static int count_times(const CsvReader *csv) {
    return has(csv, START) + has(csv, END) + has(csv, DURATION);
}

static gboolean header_says(const CsvReader *csv, int column, Text word) {
    return text_equal_any_case(text_trim(csv_reader_field(csv, column)), word);
}

/* A title row can hold one of the names, so go on to the first row that makes a header. */
static CsvReader *open_rows(Input *input, DecimalMark mark) {
    for (int tries = 0; tries < CSV_MAX_TITLE_ROWS; tries++) {
        g_autoptr(CsvReader) csv = csv_reader_open(input, columns, mark);
        if (!csv || ((has(csv, NAME) || has(csv, TIMER_ID)) && count_times(csv)))
            return g_steal_pointer(&csv);
    }
    return NULL;
}

static Probe probe(Text start) {
    g_autoptr(Input) input = input_from_memory(start.at, start.size);
    g_autoptr(CsvReader) csv = open_rows(input, DECIMAL_UNKNOWN);
    if (!csv)
        return PROBE_NO;
    if (has(csv, FUSED))
        return PROBE_LIKELY;
    gboolean marked = has(csv, THREAD_ID) || has(csv, TIMER_ID) || has(csv, DEPTH) ||
                      header_says(csv, NAME, TEXT("TimerName"));
    gboolean whole = count_times(csv) >= 2;
    if (!csv_reader_next(csv))
        return marked ? PROBE_LIKELY : PROBE_NO;
    /* Any schedule has a name, a start and an end, but not to nine decimals. */
    Text time = csv_reader_field(csv, has(csv, START) ? START : has(csv, END) ? END : DURATION);
    gboolean precise = time.size > 10 && time.at[time.size - 10] == '.';
    gboolean in_seconds =
        !time.size || !g_ascii_isdigit(*time.at) || !memchr(time.at, ':', time.size);
    return in_seconds && (whole ? marked || precise : marked && precise) ? PROBE_LIKELY : PROBE_NO;
}

static gboolean read_time(const CsvReader *csv, int column, gint64 *time_ns) {
    Text cell = csv_reader_field(csv, column);
    double seconds = 0;
    return !has(csv, column) || seconds_read_exactly(cell, time_ns) ||
           (csv_reader_number(csv, cell, &seconds, NULL) && seconds_to_ns(seconds, time_ns));
}

static gboolean read_whole(const CsvReader *csv, int column, gint64 *value) {
    return !has(csv, column) || csv_reader_whole(csv, csv_reader_field(csv, column), value);
}

static gboolean read_times(const CsvReader *csv, Scope *scope) {
    /* Insights ends a scope at infinity if it was open when the trace stopped. */
    gboolean open =
        text_equal_any_case(csv_reader_field(csv, has(csv, END) ? END : DURATION), TEXT("inf"));
    if (open)
        scope->duration_ns = 0;
    if (!read_time(csv, START, &scope->start_ns) ||
        !(open ||
          (read_time(csv, END, &scope->end_ns) && read_time(csv, DURATION, &scope->duration_ns))) ||
        !scope_complete(scope))
        return FALSE;
    if (open)
        scope->duration_ns = SLICE_UNFINISHED;
    return TRUE;
}

static gboolean read_name(Rows *rows, Scope *scope) {
    if (has(rows->csv, NAME)) {
        scope->name = csv_unguard(csv_reader_field(rows->csv, NAME));
        return TRUE;
    }
    gint64 id = 0;
    if (!read_whole(rows->csv, TIMER_ID, &id))
        return FALSE;
    NameId name = GPOINTER_TO_UINT(g_hash_table_lookup(rows->timing->timer_names, (gpointer)id));
    if (!name) {
        source_count_damage(
            rows->source, ISSUE_DATA_LOSS,
            "events have no name, for want of ExportTimers' file in the run's folder", "line",
            rows->csv->line);
        g_string_printf(rows->name, "timer %" G_GINT64_FORMAT, id);
    }
    scope->name = text_of(name ? names_text(rows->source->store->names, name) : rows->name->str);
    return TRUE;
}

/* A spreadsheet spreads metadata that had no quotes over the cells that follow. */
static Text read_metadata(Rows *rows) {
    const CsvReader *csv = rows->csv;
    int first = rows->metadata_position;
    if (first < csv->header_count - 1 || csv->count <= first + 1)
        return csv_unguard(csv_reader_cell(csv, first));
    g_string_truncate(rows->metadata, 0);
    for (int position = first; position < csv->count; position++) {
        Text cell = text_trim(csv_reader_cell(csv, position));
        g_string_append(rows->metadata, position > first ? ", " : "");
        g_string_append_len(rows->metadata, cell.at, (gssize)cell.size);
    }
    return (Text){rows->metadata->str, rows->metadata->len};
}

/* Insights rounds to nine digits, so a start is less exact than a duration, and the two can put
 * a scope past the end of its parent. Moves it back in, no further than the row before. */
static void keep_inside_parent(Rows *rows, Scope *scope) {
    GArray *ancestors = rows->ancestors;
    if (scope->tid != rows->ancestors_tid || scope->depth < 0 || scope->depth > ancestors->len)
        g_array_set_size(ancestors, 0);
    rows->ancestors_tid = scope->tid;
    if (scope->depth < 0 || scope->depth > ancestors->len)
        return;
    Interval written = {scope->start_ns, scope->end_ns};
    if (scope->depth) {
        const Ancestor *parent = &g_array_index(ancestors, Ancestor, scope->depth - 1);
        gint64 earliest_ns = g_array_index(ancestors, Ancestor, ancestors->len - 1).placed.start_ns;
        if (written.start_ns >= earliest_ns && written.end_ns <= parent->written.end_ns)
            scope->start_ns =
                MAX(MIN(written.start_ns, parent->placed.end_ns - scope->duration_ns), earliest_ns);
    }
    Ancestor self = {written, {scope->start_ns, scope->start_ns + scope->duration_ns}};
    if (scope->duration_ns == SLICE_UNFINISHED)
        self.written.end_ns = self.placed.end_ns = TIME_LIMIT_NS;
    g_array_set_size(ancestors, scope->depth);
    g_array_append_val(ancestors, self);
}

static gboolean add_row(Rows *rows, GError **error) {
    const CsvReader *csv = rows->csv;
    Scope scope = SCOPE_EMPTY;
    if (csv->unclosed || !read_whole(csv, THREAD_ID, &scope.tid) ||
        !read_whole(csv, DEPTH, &scope.depth) || !read_times(csv, &scope) ||
        !read_name(rows, &scope)) {
        if (!csv_reader_at_empty_row(csv) && !csv_reader_at_header(csv))
            damage_in_line(rows->source, UNREADABLE_ROWS, csv->line, csv->cut);
        return TRUE;
    }
    scope.thread_name = csv_reader_field(csv, THREAD_NAME);
    scope.metadata = rows->metadata_position == CSV_ABSENT ? TEXT("") : read_metadata(rows);
    scope.from_insights = rows->from_insights;
    if (rows->from_insights)
        keep_inside_parent(rows, &scope);
    return timing_add_scope(rows->timing, rows->source, &scope, error);
}

static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    g_autoptr(CsvReader) csv = open_rows(input, options->decimal_mark);
    if (!csv || count_times(csv) < 2)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "timing events need two of the columns Start, End and Duration");
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) metadata = g_string_new(NULL);
    g_autoptr(GString) repaired = g_string_new(NULL);
    g_autoptr(GArray) ancestors = g_array_new(FALSE, FALSE, sizeof(Ancestor));
    Rows rows = {
        .csv = csv,
        .source = source,
        .timing = timing_of(source),
        .from_insights = has(csv, TIMER_ID) || header_says(csv, NAME, TEXT("TimerName")),
        .metadata_position = csv_reader_position(csv, FUSED) == csv->header_count - 1
                                 ? csv->header_count
                                 : csv_reader_position(csv, METADATA),
        .name = name,
        .metadata = metadata,
        .ancestors = ancestors,
    };
    /* The exporter never gives Depth and Metadata a column each. */
    int numbers = count_times(csv) + has(csv, DEPTH);
    gboolean from_exporter =
        !rows.from_insights && csv->separator == ',' && !(has(csv, DEPTH) && has(csv, METADATA)) &&
        csv_reader_position(csv, NAME) == has(csv, THREAD_ID) &&
        csv->header_count == has(csv, THREAD_ID) + 1 + numbers + has(csv, METADATA);
    Line line;
    while (input_line(input, &line)) {
        if (from_exporter)
            line.text = exporter_row_repair(line.text, numbers, repaired);
        csv_reader_take(csv, &line);
        if (!add_row(&rows, error))
            return FALSE;
    }
    return TRUE;
}

const Format unreal_timing_csv_format = {
    .name = "unreal_timing_csv",
    .description = "Timing events from Unreal Insights, the MinimalTimerExporter or export timing",
    .family = TIMING_FAMILY,
    .probe = probe,
    .parse = parse,
    .finish = timing_finish,
};
