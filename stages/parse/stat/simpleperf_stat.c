/* simpleperf stat, as text or CSV: blocks of rows between a banner and "Total test time". */
#include "stages/parse/damage.h"
#include "stages/parse/input/banner.h"
#include "stages/parse/input/loose_csv.h"
#include "stages/parse/stat/numbers.h"
#include "stages/parse/stat/simpleperf_line.h"
#include "stages/parse/stat/simpleperf_scaling.h"

#define BANNER "Performance counter statistics"
#define LOG_END "# end of simpleperf's log" /* as `sppipe trace` writes it */
#define START_UP_NS (27 * NS_PER_MS)        /* tracecat's allowance between exec and counting */

typedef struct {
    Counts *counts;
    GString *thread;
    GString *restored;
    SimpleperfHints hints;
    gint64 block_line; /* of the open block's banner; 0 between blocks */
    char separator;    /* of CSV; 0 in text */
    gboolean has_cpu;
    gboolean in_log;  /* a log message can go on over further lines */
    gboolean has_log; /* standard error was kept, so a warning would be there */
    int rows_scaled;  /* by Android 6 */
} Reader;

/* `separator` is set to 0 for text. */
static gboolean read_banner(Text line, char *separator) {
    Text bare = text_strip(line, CSV_PADDING);
    Text after = text_strip(text_between(text_end(bare), text_end(line)), "\" ");
    if (text_equal_any_case(bare, TEXT(BANNER ":")))
        *separator = 0;
    else if (text_equal_any_case(bare, TEXT(BANNER)) && after.size)
        *separator = *after.at;
    else
        return FALSE;
    return TRUE;
}

static gboolean read_footer(Text line, gint64 *elapsed_ns) {
    if (!text_take(&line, TEXT("Total test time")) || !line.size)
        return FALSE;
    line = text_trim(text_after(line, 1));
    return number_read_seconds(written_number_take(&line), elapsed_ns) &&
           text_find(line, TEXT("seconds"));
}

/* A manual that quotes the output indents it, or fences it. */
static Probe probe(Text start) {
    g_autoptr(Input) input = input_from_memory(start.at, start.size);
    Line line;
    char separator = 0;
    while (input_line(input, &line) && !is_code_fence(line.text))
        if (read_banner(line.text, &separator) && !g_ascii_isspace(*line.text.at))
            return PROBE_LIKELY;
    return PROBE_NO;
}

/* Returns FALSE for damage. */
static gboolean read_row(Reader *reader, Text text) {
    /* --verbose prints what the rows that follow add up. */
    if (text_find(text, TEXT("time_enabled")))
        return TRUE;
    if (!reader->separator && text_take(&text, TEXT("#")) && text_find(text, TEXT("event_name"))) {
        reader->has_cpu = text_find(text, TEXT(" cpu ")) != NULL;
        return TRUE;
    }
    SimpleperfLine read;
    if (!(reader->separator ? simpleperf_read_csv(text, &read, reader->thread)
                            : simpleperf_read_text(text, reader->has_cpu, &read, reader->thread)))
        return reader->in_log;
    reader->in_log = FALSE;
    reader->rows_scaled += read.scaled;
    counts_add(reader->counts, &read.line);
    return TRUE;
}

static void read_line(Reader *reader, const Line *line) {
    Source *source = reader->counts->source;
    Text text = text_trim(reader->separator
                              ? loose_csv_restore(line->text, reader->separator, reader->restored)
                              : line->text);
    gint64 elapsed_ns = 0;
    reader->hints.warned |= text_find(text, TEXT("hardware events are more than")) != NULL;
    if (read_banner(line->text, &reader->separator)) {
        if (reader->block_line)
            source_count_damage(source, ISSUE_CORRUPT, "blocks without a \"Total test time\"",
                                "line", reader->block_line);
        counts_drop_open_block(reader->counts);
        reader->block_line = line->number;
        reader->in_log = FALSE;
    } else if (read_footer(text, &elapsed_ns)) {
        if (reader->block_line)
            counts_end_block(reader->counts, elapsed_ns, FALSE);
        else
            source_count_damage(source, ISSUE_CORRUPT, "blocks without a banner", "line",
                                line->number);
        reader->block_line = 0;
    } else if (text_starts(text, TEXT("simpleperf ")) && text_find(text, TEXT(".cpp:"))) {
        reader->in_log = reader->has_log = TRUE;
    } else if (text_starts(text, TEXT(LOG_END))) {
        reader->has_log = TRUE;
    } else if (reader->block_line && text_strip(text, CSV_PADDING).size &&
               !read_row(reader, text) && !line->unterminated) {
        damage_in_line(source, UNREADABLE_ROWS, line->number, FALSE);
    }
}

/* When counting began on the boot clock, by tracecat's rule; else 0 on a clock of its own. */
static gint64 find_start_ns(Source *source) {
    gint64 exec_ns = 0;
    if (store_find_execs(source->store, "simpleperf", &exec_ns) == 1 &&
        ABS(exec_ns) < TIME_LIMIT_NS / 2)
        return exec_ns + START_UP_NS;
    source->clock = SOURCE_CLOCK_OWN;
    return 0;
}

/* The warning comes last, and on standard error. Where it cannot have reached the file, more events
 * than most Arm cores count at once are taken for it; in a cut file, any that a vendor's driver can
 * have left without a counter. */
static gboolean may_lack_warning(const Reader *reader) {
    enum { ARM_COUNTERS = 7, FEWEST_FREE_COUNTERS = 3 };
    guint events = simpleperf_events_without_shares(reader->counts);
    return !reader->hints.warned && !reader->rows_scaled &&
           (reader->block_line ? events > FEWEST_FREE_COUNTERS
                               : !reader->has_log && events > ARM_COUNTERS);
}

static gboolean finish_counts(Reader *reader, GError **error) {
    Counts *counts = reader->counts;
    counts_drop_open_block(counts);
    if (reader->block_line && !counts->blocks->len)
        return FAIL(error, ERROR_CUT_SHORT,
                    "the block at line %" G_GINT64_FORMAT " ends before its \"Total test time\"",
                    reader->block_line);
    if (!counts->rows->len)
        return FAIL(error, ERROR_EMPTY,
                    "simpleperf printed no counts: the process may never have run");
    if (reader->block_line)
        source_add_issue(counts->source, ISSUE_TRUNCATED,
                         "the block at line %" G_GINT64_FORMAT " is cut short, and is left out",
                         reader->block_line);
    if (reader->rows_scaled)
        source_add_issue(counts->source, ISSUE_MULTIPLEXED,
                         "counts that simpleperf scaled, as their events took turns on the "
                         "hardware counters: %d",
                         reader->rows_scaled);
    gboolean presumed = may_lack_warning(reader);
    reader->hints.warned |= presumed;
    simpleperf_scale(counts, reader->hints);
    counts_save(counts, find_start_ns(counts->source), TRUE,
                presumed ? "That is presumed from their number, as the file lacks the end of "
                           "simpleperf's standard error, which would tell. Keep that, or "
                           "count fewer events at once"
                         : "Totals are too low; estimates and ratios are given only where the time "
                           "is known. Count fewer events at once");
    return TRUE;
}

static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    g_autoptr(Counts) counts = counts_new(source);
    g_autoptr(GString) thread = g_string_new(NULL);
    g_autoptr(GString) restored = g_string_new(NULL);
    Reader reader = {
        counts, thread, restored, {.per_interval = options->simpleperf_interval_counts}};
    Line line;
    while (input_line(input, &line)) {
        read_line(&reader, &line);
        if (!counts_check_limits(counts, error))
            return FALSE;
    }
    return finish_counts(&reader, error);
}

const Format simpleperf_stat_format = {
    .name = "simpleperf_stat",
    .description = "Event counts of simpleperf stat, as text or CSV",
    .family = STAT_FAMILY,
    .probe = probe,
    .parse = parse,
};
