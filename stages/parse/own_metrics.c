/* A team's own numbers: a CSV with `metric,value`, and optionally `scope`, `unit` and `better`. */
#include "stages/store/results/own_metrics.h"

#include "stages/parse/format.h"
#include "stages/parse/input/csv.h"
#include "stages/store/results/metric.h"

enum { MAX_ROWS = 100000, MAX_LISTED_FAULTS = 10, SHOWN_BYTES = 40 };
enum { METRIC, VALUE, SCOPE, UNIT, BETTER, NOTE, COLUMNS };

static const CsvColumn columns[] = {
    {"metric", .text = TRUE},
    {"value"},
    {"scope", .optional = TRUE, .text = TRUE},
    {"unit", .optional = TRUE, .text = TRUE},
    {"better", .optional = TRUE, .text = TRUE},
    {"note|notes|comment|comments|remark|remarks|description", .optional = TRUE, .text = TRUE},
    {0},
};

/* At the header. `last` is set to the last of them. */
static int count_unknown_columns(const CsvReader *csv, Text *last) {
    int unknown = 0;
    for (int position = 0; position < csv->count; position++) {
        Text title = text_trim(csv_reader_cell(csv, position));
        gboolean known = !title.size;
        for (int column = 0; column < COLUMNS; column++)
            known |= csv_reader_position(csv, column) == position;
        unknown += !known;
        *last = known ? *last : title;
    }
    return unknown;
}

/* A table with more columns, such as a time or a file, can hold each metric many times. */
static Probe probe(Text start) {
    g_autoptr(CsvReader) csv = csv_reader_probe(start, columns);
    return csv && !count_unknown_columns(csv, &(Text){0}) && csv_reader_is_table(csv, VALUE)
               ? PROBE_MAYBE
               : PROBE_NO;
}

static char *explain_refusal(Text start) {
    g_autoptr(CsvReader) csv = csv_reader_probe(start, columns);
    Text title = TEXT("");
    if (!csv || !count_unknown_columns(csv, &title))
        return NULL;
    g_autofree char *shown = text_to_utf8((Text){title.at, MIN(title.size, SHOWN_BYTES)});
    gint64 line = csv->line;
    if (!csv_reader_is_table(csv, VALUE))
        return NULL;
    return g_strdup_printf("line %" G_GINT64_FORMAT ": the column \"%s\" is not known; a table of "
                           "your own metrics has only metric, value, scope, unit, better and note",
                           line, shown);
}

#define FAIL_ROW(csv, error, format, ...)                                                          \
    FAIL(error, ERROR_CORRUPT, "line %" G_GINT64_FORMAT ": " format, (csv)->line, ##__VA_ARGS__)

static char *field_text(const CsvReader *csv, int column) {
    return text_to_utf8(text_trim(csv_reader_field(csv, column)));
}

static gboolean read_better(const CsvReader *csv, Better *better, GError **error) {
    g_autofree char *word = field_text(csv, BETTER);
    for (*better = BETTER_LOWER; *better <= BETTER_NEITHER; (*better)++)
        if (!*word || g_ascii_strcasecmp(word, better_name(*better)) == 0)
            return TRUE;
    return FAIL_ROW(csv, error, "better is \"%.40s\", not lower, higher or neither", word);
}

static gboolean add_row(const CsvReader *csv, Source *source, GError **error) {
    g_autofree char *name = field_text(csv, METRIC);
    g_autofree char *scope = field_text(csv, SCOPE);
    g_autofree char *unit = field_text(csv, UNIT);
    OwnMetric metric = {name + (g_str_has_prefix(name, "user.") ? strlen("user.") : 0), scope,
                        .unit = unit};
    if (csv->unclosed)
        return FAIL_ROW(csv, error, "a quote is never closed");
    if (csv->count > csv->header_count)
        return FAIL_ROW(csv, error, "more cells than the header has; is a comma not in quotes?");
    if (!*metric.name)
        return FAIL_ROW(csv, error, "the metric has no name");
    if (!csv_reader_number(csv, csv_reader_field(csv, VALUE), &metric.value, error) ||
        !read_better(csv, &metric.better, error))
        return FALSE;
    if (!source_add_own_metric(source, &metric))
        return FAIL_ROW(csv, error, "%s is given again; it counts only if all its rows agree",
                        name);
    return TRUE;
}

static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    g_autoptr(CsvReader) csv = csv_reader_open(input, columns, options->decimal_mark);
    if (!csv)
        return FAIL(error, ERROR_NOT_MINE, "no header with metric and value");
    source->clock = SOURCE_CLOCK_OWN;
    int rows = 0;
    int faults = 0;
    while (csv_reader_next(csv)) {
        if (csv_reader_at_header(csv))
            continue;
        if (++rows > MAX_ROWS)
            return FAIL(error, ERROR_UNSUPPORTED, "over %d metrics in one file", MAX_ROWS);
        g_autoptr(GError) fault = NULL;
        if (add_row(csv, source, &fault))
            continue;
        if (++faults <= MAX_LISTED_FAULTS)
            source_add_issue(source, ISSUE_CORRUPT, "%s", fault->message);
        else
            source_count_damage(source, ISSUE_CORRUPT, "more rows could not be used", "line",
                                csv->line);
    }
    if (!rows)
        source_add_issue(source, ISSUE_EMPTY, "no metric follows the header");
    return TRUE;
}

const Format own_metrics_format = {
    .name = "own_metrics",
    .description = "Your own numbers: a CSV of metric,value and optionally scope, unit and better",
    .role = ROLE_PIECE,
    .probe = probe,
    .explain_refusal = explain_refusal,
    .parse = parse,
};
