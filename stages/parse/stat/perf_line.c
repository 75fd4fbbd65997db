#include "stages/parse/stat/perf_line.h"

#include <math.h>

#include "stages/parse/stat/numbers.h"

gboolean perf_take_time(Text *text, gint64 *end_ns) {
    Text rest = text_trim(*text);
    gint64 time_ns = 0;
    size_t decimals = 0;
    if (!text_take_seconds(&rest, &time_ns, &decimals) || decimals != 9 || !rest.size ||
        time_ns > MAX_STAT_TIME_NS)
        return FALSE;
    *end_ns = time_ns;
    *text = text_after(rest, 1);
    return TRUE;
}

static gboolean read_cpu(Text label, int *cpu) {
    gint64 number = 0;
    if (!text_take(&label, TEXT("CPU")) || !text_to_int(label, &number) ||
        (guint64)number > G_MAXINT)
        return FALSE;
    *cpu = (int)number;
    return TRUE;
}

/* S0, S0-D0-C3, N1: the number of CPUs in it comes next. */
static gboolean is_group_of_cpus(Text label) {
    for (size_t i = 0; i < label.size; i++)
        if (!g_ascii_isupper(label.at[i]) && !g_ascii_isdigit(label.at[i]) && label.at[i] != '-')
            return FALSE;
    return label.size > 1 && strchr("SN", label.at[0]) && g_ascii_isdigit(label.at[1]);
}

static gboolean is_thread(Text label) {
    return text_find(label, TEXT("-")) && text_is_digits(text_take_last(&label, '-'));
}

static Text take_field(Text *text, char separator) {
    return separator == ' ' ? text_take_word(text) : text_trim(text_take_until(text, separator));
}

static gboolean starts_with_value(Text text) {
    text = text_trim(text);
    return text.size && (g_ascii_isdigit(*text.at) || text_starts(text, TEXT("<not ")));
}

/* Takes the CPU or thread, if one is named. A thread's name can hold the separator. */
static void take_owner(Text *text, char separator, StatLine *line) {
    enum { MAX_THREAD_BYTES = 63 + 1 + 10 }; /* a kernel worker's name is that long */
    Text rest = *text;
    Text label = take_field(&rest, separator);
    if (read_cpu(label, &line->cpu)) {
        *text = rest;
        return;
    }
    if (is_group_of_cpus(label) && text_is_digits(take_field(&rest, separator))) {
        line->thread = label;
        *text = rest;
        return;
    }
    rest = *text;
    while (rest.size) {
        label = text_between(label.at, text_end(take_field(&rest, separator)));
        if (label.size > MAX_THREAD_BYTES)
            return;
        /* In "12,,my-event-1,345" what looks like a thread follows a value and a unit. */
        if (is_thread(label) && starts_with_value(rest) &&
            (separator == ' ' || !starts_with_value(label) ||
             !memchr(label.at, separator, label.size))) {
            line->thread = label;
            *text = rest;
            return;
        }
    }
}

static gboolean read_value(Text value, PerfLine *read) {
    StatLine *line = &read->line;
    if (!line->event.size || !g_ascii_isalnum(*line->event.at) || text_is_digits(line->event))
        return FALSE;
    gboolean in_ms = text_equal(line->unit, TEXT("msec")) || text_equal(line->unit, TEXT("ms"));
    read->unsupported = text_equal(value, TEXT("<not supported>"));
    if (read->unsupported || text_equal(value, TEXT("<not counted>")))
        line->count = NAN;
    else if (!number_read(value, in_ms ? NUMBER_DECIMAL : NUMBER_COUNT, &line->count))
        return FALSE;
    /* Without a unit, a clock is in milliseconds with six decimals, or in whole nanoseconds. */
    gboolean has_six_decimals = value.size > 7 && strchr(".,", value.at[value.size - 7]) &&
                                text_is_digits(text_after(value, value.size - 6));
    if (event_is_clock(line->event) && !in_ms && !has_six_decimals)
        line->count /= NS_PER_MS;
    if (in_ms || event_is_clock(line->event))
        line->unit = TEXT("ms");
    return TRUE;
}

static void start_line(Text *text, char separator, PerfLine *read) {
    *read = (PerfLine){.line = {.cpu = ANY_CPU, .share = 1}, .end_ns = NO_TIME};
    perf_take_time(text, &read->end_ns);
    take_owner(text, separator, &read->line);
}

static gboolean is_unit(Text word) {
    static const char *const units[] = {"msec", "ms", "us",    "ns", "Joules",
                                        "MiB",  "MB", "Bytes", "C"};
    for (guint i = 0; i < G_N_ELEMENTS(units); i++)
        if (text_equal(word, text_of(units[i])))
            return TRUE;
    return FALSE;
}

gboolean perf_read_text(Text text, PerfLine *read) {
    start_line(&text, ' ', read);
    number_take_last_share(&text, &read->line.share);
    text = text_trim(text);
    Text value = written_number_take(&text);
    if (text_starts(text, TEXT("<not ")) && !value.size) {
        text_take_until(&text, '>');
        value = text_between(value.at, text.at);
    }
    if (!text_starts(text, TEXT(" ")) && !text_starts(text, TEXT("\t")))
        return FALSE;
    text = text_take_until(&text, '#');
    if (text_find(text, TEXT("(msec)")))
        read->line.unit = TEXT("msec");
    const char *remark = text_find(text, TEXT(" ("));
    text = remark ? text_between(text.at, remark) : text;
    Text rest = text;
    Text word = text_take_word(&rest);
    if (is_unit(word)) {
        read->line.unit = word;
        text = rest;
    }
    /* A cgroup or a PMU after the name tells apart the rows of one event, so it stays. */
    read->line.event = text_trim(text);
    return read_value(value, read);
}

/* With -x, and a decimal comma, a number takes two fields. */
static Text take_decimal(Text *text, char separator) {
    Text whole = take_field(text, separator);
    Text rest = *text;
    Text decimals = take_field(&rest, separator);
    gboolean is_variance = text_ends(decimals, TEXT("%"));
    Text digits = {decimals.at, decimals.size - is_variance};
    if (separator != ',' || !text_is_digits(whole) || !text_is_digits(digits) ||
        (digits.size != 2 && digits.size != 6))
        return whole;
    *text = rest;
    return text_between(whole.at, text_end(decimals));
}

/* PMU/TERM,TERM/ holds commas. */
static Text take_event(Text *text, char separator) {
    gboolean in_terms = FALSE;
    size_t size = 0;
    for (; size < text->size && (in_terms || text->at[size] != separator); size++)
        in_terms ^= text->at[size] == '/';
    if (in_terms)
        return take_field(text, separator);
    Text event = {text->at, size};
    *text = text_after(*text, MIN(size + 1, text->size));
    return text_trim(event);
}

gboolean perf_read_separated(Text text, char separator, PerfLine *read) {
    start_line(&text, separator, read);
    Text value = take_decimal(&text, separator);
    read->line.unit = take_field(&text, separator);
    read->line.event = take_event(&text, separator);
    if (starts_with_value(read->line.unit) || !read_value(value, read))
        return FALSE;
    Text rest = text;
    Text cgroup = take_field(&rest, separator);
    if (!starts_with_value(cgroup)) {
        text = rest;
        if (cgroup.size)
            read->line.event = text_between(read->line.event.at, text_end(cgroup));
    }
    rest = text;
    if (text_ends(take_decimal(&rest, separator), TEXT("%")))
        text = rest;
    if (!text_is_digits(take_field(&text, separator)))
        return FALSE;
    Text percent = take_decimal(&text, separator);
    if (percent.size < 4 || !strchr(".,", percent.at[percent.size - 3]) ||
        !number_read(percent, NUMBER_DECIMAL, &read->line.share) || read->line.share > 101)
        return FALSE;
    read->line.share = MIN(read->line.share / 100, 1);
    return TRUE;
}

char perf_find_separator(Text text) {
    PerfLine read;
    for (const char *separator = ",;\t|"; text.size && *separator; separator++)
        if (memchr(text.at, *separator, text.size) && perf_read_separated(text, *separator, &read))
            return *separator;
    return 0;
}

Text perf_unquote(Text line, GString *room) {
    if (!line.size || !memchr(line.at, '"', line.size))
        return line;
    g_string_truncate(room, 0);
    gboolean in_quotes = FALSE;
    for (size_t i = 0; i < line.size; i++) {
        gboolean is_quote = line.at[i] == '"';
        if (is_quote && in_quotes && i + 1 < line.size && line.at[i + 1] == '"')
            g_string_append_c(room, line.at[i++]);
        else if (is_quote && (in_quotes || !i || strchr(",;\t|", line.at[i - 1])))
            in_quotes = !in_quotes;
        else
            g_string_append_c(room, line.at[i]);
    }
    return (Text){room->str, room->len};
}
