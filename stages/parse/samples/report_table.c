/* The tables of `simpleperf report`, padded or --csv: one for each event, under its totals. */
#include <math.h>

#include "stages/parse/input/loose_csv.h"
#include "stages/parse/input/written_number.h"
#include "stages/parse/samples/profiling.h"

typedef enum {
    FIELD_SELF,
    FIELD_TOTAL,
    FIELD_EXACT_SELF,
    FIELD_EXACT_TOTAL,
    FIELD_THREAD,
    FIELD_LIBRARY,
    FIELD_SYMBOL,
    FIELD_OTHER,
} Field;

enum { MAX_COLUMNS = 64 };

typedef struct {
    Profile *profile;
    int event; /* of the table being read, or -1 */
    gboolean has_rows;
    char separator; /* 0 in a padded table */
    guint columns;  /* 0 above the titles */
    Field fields[MAX_COLUMNS];
    size_t offsets[MAX_COLUMNS];
} Reader;

static Field field_titled(Text title) {
    static const struct {
        const char *title;
        Field field;
    } known[] = {
        {"Overhead", FIELD_SELF},
        {"Self", FIELD_SELF},
        {"Children", FIELD_TOTAL},
        {"EventCount", FIELD_EXACT_SELF},
        {"SelfEventCount", FIELD_EXACT_SELF},
        {"AccEventCount", FIELD_EXACT_TOTAL},
        {"Command", FIELD_THREAD},
        {"Shared Object", FIELD_LIBRARY},
        {"Symbol", FIELD_SYMBOL},
    };
    for (guint i = 0; i < G_N_ELEMENTS(known); i++)
        if (text_equal_any_case(title, text_of(known[i].title)))
            return known[i].field;
    return FIELD_OTHER;
}

static Text take_padded_title(Text *row) {
    const char *gap = text_find(*row, TEXT("  "));
    Text title = gap ? text_between(row->at, gap) : *row;
    *row = text_after(*row, title.size);
    text_skip_blanks(row);
    return title;
}

static gboolean read_titles(Reader *reader, Text line) {
    Text rest = text_strip(line, "\"");
    if (!text_take_key(&rest, TEXT("Overhead")) && !text_take_key(&rest, TEXT("Children")))
        return FALSE;
    /* A tab between cells went with the blanks. */
    rest = text_strip(rest, "\"");
    gboolean has_tabs = text_find(line, TEXT("\t")) != NULL;
    reader->separator = has_tabs ? '\t' : rest.size && !g_ascii_isalpha(*rest.at) ? *rest.at : 0;
    for (rest = line; rest.size && reader->columns < MAX_COLUMNS; reader->columns++) {
        reader->offsets[reader->columns] = (size_t)(rest.at - line.at);
        Text title = reader->separator ? loose_csv_take_cell(&rest, reader->separator)
                                       : take_padded_title(&rest);
        reader->fields[reader->columns] = field_titled(text_trim(title));
    }
    return TRUE;
}

/* FALSE for a row that ends before its last column. */
static gboolean split_row(const Reader *reader, Text line, Text *values) {
    Text rest = line;
    for (guint i = 0; i < reader->columns; i++) {
        if (reader->separator ? !rest.size : reader->offsets[i] >= line.size)
            return FALSE;
        size_t end = i + 1 < reader->columns ? MIN(reader->offsets[i + 1], line.size) : line.size;
        values[reader->fields[i]] =
            text_trim(reader->separator ? loose_csv_take_cell(&rest, reader->separator)
                                        : text_after((Text){line.at, end}, reader->offsets[i]));
    }
    return TRUE;
}

/* A count where there is one, else a percentage of `whole`. NaN when there is neither. */
static double read_weight(Text exact, Text rounded, double whole) {
    Text text = exact.size ? exact : rounded;
    gboolean is_share = text_drop_suffix(&text, TEXT("%"));
    double value = 0;
    if (!text.size || !written_number_read(text, DECIMAL_EITHER, &value) || value < 0)
        return NAN;
    return is_share ? value / 100 * whole : value;
}

static NameId intern(const Reader *reader, Text text) {
    return text.size ? names_intern(reader->profile->source->store->names, text) : NAME_NONE;
}

static gboolean read_row(Reader *reader, Text line) {
    Text values[FIELD_OTHER + 1] = {0};
    if (!split_row(reader, line, values))
        return FALSE;
    double whole = profile_event_at(reader->profile, reader->event)->weight;
    double self = read_weight(values[FIELD_EXACT_SELF], values[FIELD_SELF], whole);
    if (isnan(self))
        return FALSE;
    StackSummary row = {reader->event,
                        intern(reader, values[FIELD_SYMBOL]),
                        intern(reader, values[FIELD_LIBRARY]),
                        intern(reader, values[FIELD_THREAD]),
                        self,
                        read_weight(values[FIELD_EXACT_TOTAL], values[FIELD_TOTAL], whole)};
    profile_add_summary(reader->profile, row);
    reader->has_rows = TRUE;
    return TRUE;
}

/* "Event: NAME (type T, config C)". Returns an empty name for any other line. */
static Text event_in(Text line) {
    const char *end = text_take(&line, TEXT("Event: ")) ? text_find(line, TEXT(" (type ")) : NULL;
    return end ? text_between(line.at, end) : TEXT("");
}

static gboolean read_preamble(Reader *reader, Text line) {
    Text key = text_take_until(&line, ':');
    gboolean is_time = text_equal(key, TEXT("Time in ns"));
    gboolean is_weight = is_time || text_equal(key, TEXT("Event count"));
    if (reader->event < 0 || !(is_weight || text_equal(key, TEXT("Samples")))) {
        profiling_note(reader->profile->source, key, line);
        return TRUE;
    }
    gint64 number = 0;
    text_skip_blanks(&line);
    if (!text_take_int(&line, &number) || number < 0 || number > G_MAXINT64 / MAX_PROFILE_EVENTS)
        return FALSE;
    ProfileEvent *event = profile_event_at(reader->profile, reader->event);
    event->in_ns |= is_time;
    if (is_weight)
        event->weight = (double)number;
    else
        event->count = number;
    return TRUE;
}

static gboolean read_line(Reader *reader, Text line) {
    Text bare = text_strip(line, CSV_PADDING);
    Text event = event_in(bare);
    if (event.size) {
        /* A second table for one event would count its rows twice. */
        int declared = (int)reader->profile->events->len;
        reader->event = profile_event(reader->profile, event) == declared ? declared : -1;
        reader->columns = 0;
        return reader->event >= 0;
    }
    if (!bare.size || *line.at == ' ')
        return TRUE; /* the call graph of -g */
    if (reader->columns)
        return read_row(reader, line);
    return (reader->event >= 0 && read_titles(reader, line)) || read_preamble(reader, bare);
}

static gboolean parse(Input *input, Source *source, G_GNUC_UNUSED const ParseOptions *options,
                      GError **error) {
    Reader reader = {profiling_start(source), -1};
    reader.profile->untimed = TRUE;
    Line line = {0};
    while (input_line(input, &line))
        if (!read_line(&reader, line.text))
            damage_in_line(source, UNREADABLE_LINES, line.number, line.unterminated);
    if (!reader.has_rows && profile_sample_count(reader.profile))
        source_add_issue(source, ISSUE_TRUNCATED,
                         "the report ends at line %" G_GINT64_FORMAT " with no row", line.number);
    return profiling_finish(reader.profile, 0, error);
}

static Probe probe(Text start) {
    enum { BANNER_LINES = 20 };
    g_autoptr(Input) input = input_from_memory(start.at, start.size);
    gboolean has_event = FALSE;
    Line line;
    while (input_line(input, &line) && line.number <= BANNER_LINES) {
        Text text = text_strip(line.text, "\"");
        if (has_event && text_starts(text, TEXT("Samples: ")))
            return PROBE_LIKELY;
        has_event |= event_in(text).size > 0;
    }
    return PROBE_NO;
}

const Format simpleperf_report_format = {
    .name = "simpleperf_report",
    .description = "The tables of `simpleperf report`, also with --csv or -g",
    .probe = probe,
    .parse = parse,
};
