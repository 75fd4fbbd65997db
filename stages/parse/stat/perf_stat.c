/* Linux perf stat: whole runs between a banner and "seconds time elapsed", the intervals of -I,
 * and either with -x. The program's own output can lie between them. */
#include <math.h>

#include "stages/parse/damage.h"
#include "stages/parse/input/banner.h"
#include "stages/parse/stat/numbers.h"
#include "stages/parse/stat/perf_line.h"

#define BANNER "Performance counter stats for "
#define STARTED "# started on "

typedef struct {
    Counts *counts;
    Names *unsupported;
    char separator;        /* once a row of -x was seen */
    gint64 banner_line;    /* of the open run; else 0 */
    gint64 end_ns;         /* of the open interval, or NO_TIME */
    gboolean in_intervals; /* so totals that follow are those of --summary */
    guint open_lines;      /* the rows of the open interval, and of the one before it in its run */
    guint lines_before;
    gboolean cut_in_row; /* the file ends in what starts like a row of -I, and is none */
} Reader;

static gboolean is_interval_title(Text line) {
    return text_take(&line, TEXT("#")) && text_equal(text_take_word(&line), TEXT("time")) &&
           text_find(line, TEXT(" counts ")) && text_ends(line, TEXT("events"));
}

/* Rows of -x have no heading, so other files' rows could pass for them. */
static gboolean has_common_event(Text row) {
    static const char *const parts[] = {"cycles",   "instructions", "-clock", "-misses", "-faults",
                                        "branches", "-switches",    "-loads", "/sec",    "<not "};
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
        if (text_find(row, text_of(parts[i])))
            return TRUE;
    return FALSE;
}

static gboolean has_no_unit(Text row, char separator) {
    PerfLine read;
    return perf_read_separated(row, separator, &read) && !read.line.unit.size &&
           read.line.count == floor(read.line.count) &&
           text_ends(row, (Text){(char[]){separator, separator}, 2});
}

static Probe probe(Text start) {
    enum { MAX_LINES_ABOVE_ROWS = 40 };
    g_autoptr(Input) input = input_from_memory(start.at, start.size);
    gboolean has_banner = text_find(start, TEXT(BANNER)) != NULL;
    gboolean started = FALSE;
    g_autoptr(GString) room = g_string_new(NULL);
    Line line;
    while (input_line(input, &line) && (has_banner || line.number <= MAX_LINES_ABOVE_ROWS) &&
           !is_code_fence(line.text)) {
        line.text = perf_unquote(line.text, room);
        Text text = text_trim(line.text);
        /* A manual that quotes the output indents it further. */
        if ((text_starts(text, TEXT(BANNER)) && text.at <= line.text.at + 1) ||
            is_interval_title(text))
            return PROBE_LIKELY;
        started |= text_starts(text, TEXT(STARTED));
        char separator = line.number <= MAX_LINES_ABOVE_ROWS ? perf_find_separator(text) : 0;
        gint64 end_ns = 0;
        if (separator && (started || has_common_event(text) || has_no_unit(text, separator) ||
                          perf_take_time(&text, &end_ns)))
            return PROBE_MAYBE;
    }
    return PROBE_NO;
}

/* Without a footer, the event duration_time can say how long the run took. */
static gint64 counted_duration_ns(const Counts *counts) {
    NameId event = names_find(counts->events, TEXT("duration_time"));
    for (guint i = counts->rows->len - counts_open_rows(counts); i < counts->rows->len; i++) {
        const StatRow *row = counts_row(counts, i);
        if (row->event == event && row->count < (double)TIME_LIMIT_NS / 4)
            return (gint64)(row->count / row->lines);
    }
    return 0;
}

static void end_open_block(Reader *reader) {
    if (reader->end_ns != NO_TIME)
        counts_end_block(reader->counts, reader->end_ns, FALSE);
    else if (counts_open_rows(reader->counts))
        counts_end_block(reader->counts, counted_duration_ns(reader->counts), TRUE);
    if (reader->banner_line)
        source_count_damage(reader->counts->source, ISSUE_TRUNCATED,
                            "runs that end before their \"seconds time elapsed\"", "line",
                            reader->banner_line);
    reader->end_ns = NO_TIME;
    reader->banner_line = 0;
}

static void add_row(Reader *reader, const PerfLine *read) {
    if (read->end_ns == NO_TIME && reader->in_intervals)
        return;
    if (read->end_ns != reader->end_ns) {
        reader->lines_before = reader->end_ns != NO_TIME ? reader->open_lines : 0;
        reader->open_lines = 0;
        end_open_block(reader);
        reader->end_ns = read->end_ns;
        reader->in_intervals = TRUE;
    }
    reader->open_lines++;
    reader->cut_in_row = FALSE;
    if (read->unsupported)
        names_intern(reader->unsupported, read->line.event);
    else
        counts_add(reader->counts, &read->line);
}

/* A word that starts with a digit, other than the time, and then another word. */
static gboolean holds_a_count(Text text) {
    gint64 end_ns = 0;
    perf_take_time(&text, &end_ns);
    for (Text word; (word = text_take_word(&text)).size;)
        if (g_ascii_isdigit(*word.at))
            return text_trim(text).size > 0;
    return FALSE;
}

/* A line of further metrics, after which comes the percentage of the row above. */
static gboolean read_continuation(Reader *reader, Text text) {
    double share = 1;
    const char *mark = text_find_last(text, '#');
    if (!mark || holds_a_count(text_between(text.at, mark)))
        return FALSE;
    if (number_take_last_share(&text, &share) && counts_open_rows(reader->counts)) {
        StatRow *above = counts_row(reader->counts, reader->counts->rows->len - 1);
        above->share = MIN(above->share, share * above->lines);
    }
    return TRUE;
}

static gboolean read_separated_row(Reader *reader, Text text) {
    PerfLine read;
    const char nothing[] = {reader->separator, reader->separator, reader->separator};
    if (text_starts(text, TEXT("summary")) || text_starts(text, TEXT("#")))
        return TRUE;
    if (perf_read_separated(text, reader->separator, &read)) {
        add_row(reader, &read);
        return TRUE;
    }
    gboolean is_metric = text_find(text, (Text){nothing, sizeof nothing}) != NULL;
    gboolean is_program_output = !memchr(text.at, reader->separator, text.size);
    return is_metric || is_program_output;
}

/* Returns FALSE for damage. */
static gboolean read_row(Reader *reader, const Line *line) {
    Text text = text_trim(line->text);
    if (!reader->separator && !reader->banner_line && reader->end_ns == NO_TIME)
        reader->separator = perf_find_separator(text);
    if (reader->separator && !reader->banner_line)
        return read_separated_row(reader, line->text.at[0] == '\t' ? line->text : text);
    Text rest = text;
    gint64 end_ns = 0;
    if (!reader->banner_line && !perf_take_time(&rest, &end_ns))
        return TRUE;
    PerfLine read;
    /* The rows of --table are the times of each run. */
    if (text_find(text, TEXT(") #")) && text_ends(text, TEXT("#")))
        return TRUE;
    if (!perf_read_text(text, &read))
        return read_continuation(reader, text);
    /* A name that the end of the file cut would pass for another event. */
    if (line->unterminated && !read.unsupported &&
        text_end(read.line.event) == text_end(line->text) &&
        !names_find(reader->counts->events, read.line.event))
        return FALSE;
    add_row(reader, &read);
    return TRUE;
}

static void read_footer(Reader *reader, Text text, gint64 line_number) {
    gint64 elapsed_ns = 0;
    if (!reader->banner_line || !number_read_seconds(written_number_take(&text), &elapsed_ns)) {
        if (!reader->in_intervals)
            damage_in_line(reader->counts->source, UNREADABLE_LINES, line_number, FALSE);
        return;
    }
    if (counts_open_rows(reader->counts))
        counts_end_block(reader->counts, elapsed_ns, TRUE);
    reader->banner_line = 0;
}

static void report_damage(Reader *reader, const Line *line) {
    Counts *counts = reader->counts;
    damage_in_line(counts->source, UNREADABLE_LINES, line->number, line->unterminated);
    gint64 end_ns = NO_TIME;
    Text text = line->text;
    if (line->unterminated && counts->blocks->len && perf_take_time(&text, &end_ns) &&
        end_ns == reader->end_ns) {
        counts_drop_open_block(counts);
        reader->end_ns = NO_TIME;
    }
}

static void read_line(Reader *reader, const Line *line) {
    Text text = text_trim(line->text);
    reader->cut_in_row = line->unterminated && reader->end_ns != NO_TIME && text.size &&
                         g_ascii_isdigit(*text.at) && !text_find(text, TEXT("#"));
    if (text_starts(text, TEXT(STARTED))) {
        end_open_block(reader);
        reader->in_intervals = FALSE;
        reader->separator = 0;
    } else if (text_starts(text, TEXT(BANNER))) {
        end_open_block(reader);
        reader->banner_line = line->number;
    } else if (text_find(text, TEXT(" seconds time elapsed"))) {
        read_footer(reader, text, line->number);
    } else if (text_find(text, TEXT(" seconds user")) || text_find(text, TEXT(" seconds sys"))) {
        return;
    } else if (text.size && !read_row(reader, line)) {
        report_damage(reader, line);
    }
}

static char *list_names(const Names *names) {
    enum { MAX_LISTED = 12 };
    GString *list = g_string_new(NULL);
    for (NameId id = 1; id < names_bound(names) && id <= MAX_LISTED; id++)
        g_string_append_printf(list, "%s%s", id > 1 ? ", " : "", names_text(names, id));
    return g_string_free(g_string_append(list, names_bound(names) > MAX_LISTED + 1 ? ", ..." : ""),
                         FALSE);
}

static gboolean finish_counts(Reader *reader, GError **error) {
    Counts *counts = reader->counts;
    gboolean any_counted = FALSE;
    for (guint i = 0; i < counts->rows->len; i++) {
        /* An event that is in several groups is measured, and scaled, once in each. */
        StatRow *row = counts_row(counts, i);
        row->count /= row->lines;
        row->estimate = row->count;
        row->running = row->share / row->lines;
        any_counted |= !isnan(row->count);
    }
    g_autofree char *unsupported = list_names(reader->unsupported);
    if (!any_counted)
        return FAIL(error, ERROR_EMPTY, "perf counted nothing: %s%s",
                    *unsupported ? "the machine has no counter for "
                                 : "the process may never have run",
                    unsupported);
    source_set_info(counts->source, "events not supported", text_of(unsupported));
    counts_save(counts, 0, FALSE,
                "perf scaled the counts, so they are estimates. Count fewer events at once");
    return TRUE;
}

/* perf prints the same rows in every interval, but for threads, which it leaves out when idle. */
static gboolean open_interval_is_short(const Reader *reader) {
    const Counts *counts = reader->counts;
    if (reader->end_ns == NO_TIME || !counts->blocks->len)
        return FALSE;
    const StatBlock *before = counts_block(counts, counts->blocks->len - 1);
    return reader->open_lines < reader->lines_before && before->first_row < before->end_row &&
           !counts_row(counts, before->first_row)->thread;
}

static void end_input(Reader *reader, gint64 last_line) {
    Counts *counts = reader->counts;
    if (open_interval_is_short(reader)) {
        source_add_issue(counts->source, ISSUE_TRUNCATED,
                         "the last interval has %u of %u rows at line %" G_GINT64_FORMAT
                         ", and is left out",
                         reader->open_lines, reader->lines_before, last_line);
        counts_drop_open_block(counts);
        reader->end_ns = NO_TIME;
    } else if (reader->cut_in_row) {
        damage_in_line(counts->source, UNREADABLE_LINES, last_line, TRUE);
    }
    end_open_block(reader);
}

static gboolean parse(Input *input, Source *source, G_GNUC_UNUSED const ParseOptions *options,
                      GError **error) {
    g_autoptr(Counts) counts = counts_new(source);
    g_autoptr(Names) unsupported = names_new();
    Reader reader = {counts, unsupported, .end_ns = NO_TIME};
    source->clock = SOURCE_CLOCK_OWN;
    Line line = {0};
    g_autoptr(GString) room = g_string_new(NULL);
    while (input_line(input, &line)) {
        line.text = perf_unquote(line.text, room);
        read_line(&reader, &line);
        if (!counts_check_limits(counts, error))
            return FALSE;
    }
    end_input(&reader, line.number);
    return finish_counts(&reader, error);
}

const Format perf_stat_format = {
    .name = "perf_stat",
    .description = "Event counts of Linux perf stat, as text or with -x",
    .family = STAT_FAMILY,
    .probe = probe,
    .parse = parse,
};
