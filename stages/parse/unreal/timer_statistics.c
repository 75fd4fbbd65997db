/* Insights' timer statistics, from ExportTimerStatistics or the Timers panel. Times are seconds. */
#include <math.h>

#include "stages/parse/format.h"
#include "stages/parse/input/csv.h"
#include "stages/store/model/timer_summaries.h"

enum { NAME, COUNT, TOTAL, SELF, MEDIAN, LONGEST };

static const CsvColumn columns[] = {
    {"Name", .text = TRUE}, {"Count"},       {"Incl"}, {"Excl", TRUE},
    {"I.Med", TRUE},        {"I.Max", TRUE}, {0},
};

static Probe probe(Text start) {
    g_autoptr(CsvReader) csv = csv_reader_probe(start, columns);
    if (!csv)
        return PROBE_NO;
    /* Below other text, the header can be a mere mention: then a row must bear it out. */
    gint64 count = 0;
    return !csv->title_rows || (csv_reader_next(csv) && csv->count == csv->header_count &&
                                csv_reader_whole(csv, csv_reader_field(csv, COUNT), &count))
               ? PROBE_LIKELY
               : PROBE_NO;
}

static gboolean read_time(const CsvReader *csv, int column, double *time_ns, GError **error) {
    double seconds = NAN;
    if (csv_reader_position(csv, column) != CSV_ABSENT &&
        !csv_reader_number(csv, csv_reader_field(csv, column), &seconds, error))
        return FALSE;
    *time_ns = seconds * NS_PER_S;
    return isnan(seconds) || (seconds >= 0 && *time_ns < (double)TIME_LIMIT_NS) ||
           FAIL(error, ERROR_CORRUPT, "line %" G_GINT64_FORMAT ": %g s is out of range", csv->line,
                seconds);
}

static gboolean read_row(const CsvReader *csv, TimerSummary *summary, GError **error) {
    if (csv->unclosed || csv->count != csv->header_count ||
        !csv_reader_whole(csv, csv_reader_field(csv, COUNT), &summary->count) || summary->count < 0)
        return FAIL(error, ERROR_CORRUPT,
                    "line %" G_GINT64_FORMAT ": the row does not fit the header", csv->line);
    return !summary->count || (read_time(csv, TOTAL, &summary->total_ns, error) &&
                               read_time(csv, SELF, &summary->self_ns, error) &&
                               read_time(csv, MEDIAN, &summary->median_ns, error) &&
                               read_time(csv, LONGEST, &summary->longest_ns, error));
}

static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    g_autoptr(CsvReader) csv = csv_reader_open(input, columns, options->decimal_mark);
    if (!csv)
        return FAIL(error, ERROR_NOT_MINE, "no header with Name, Count and Incl");
    source->clock = SOURCE_CLOCK_OWN;
    gboolean any = FALSE;
    gboolean damaged = FALSE;
    while (csv_reader_next(csv)) {
        TimerSummary summary = {0};
        g_autoptr(GError) fault = NULL;
        if (csv_reader_at_header(csv))
            continue;
        if (!read_row(csv, &summary, &fault)) {
            if (damaged)
                source_count_damage(source, ISSUE_CORRUPT, "more rows could not be read", "line",
                                    csv->line);
            else
                source_add_issue(source, csv->cut ? ISSUE_TRUNCATED : ISSUE_CORRUPT, "%s",
                                 fault->message);
            damaged = TRUE;
        } else if (summary.count) {
            summary.name = names_intern(source->store->names, csv_reader_field(csv, NAME));
            source_add_timer_summary(source, &summary);
            any = TRUE;
        }
    }
    if (!any)
        source_add_issue(source, ISSUE_EMPTY,
                         "no timer has a count; select a time range in Insights before exporting");
    return TRUE;
}

const Format unreal_timer_statistics_format = {
    .name = "unreal_timer_statistics",
    .description = "Unreal Insights' count, inclusive and exclusive time of each timer",
    .probe = probe,
    .parse = parse,
};
