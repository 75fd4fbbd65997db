#include "stages/parse/samples/script_line.h"

#include "stages/parse/samples/profiling.h"

static gboolean is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

static Text without_last_blanks(Text text) {
    while (text.size && is_blank(text.at[text.size - 1]))
        text.size--;
    return text;
}

/* The "(" that the last byte closes, if it starts a word. Paths can hold parentheses too. */
static const char *find_library(Text text) {
    if (!text_ends(text, TEXT(")")))
        return NULL;
    const char *open = text_end(text) - 1;
    for (int unclosed = 1; unclosed; unclosed--) {
        const char *before = open;
        if (!(open = text_find_last(text_between(text.at, before), '(')))
            return NULL;
        for (const char *at = open; (at = memchr(at, ')', (size_t)(before - at))); at++)
            unclosed++;
    }
    return open == text.at || is_blank(open[-1]) ? open : NULL;
}

static Text without_offset(Text symbol) {
    size_t size = symbol.size;
    while (size && g_ascii_isxdigit(symbol.at[size - 1]))
        size--;
    return text_ends((Text){symbol.at, size}, TEXT("+0x")) ? (Text){symbol.at, size - 3} : symbol;
}

gboolean frame_line_read(Text line, FrameLine *frame) {
    text_skip_blanks(&line);
    if (!text_take_hex(&line, &frame->address) || (line.size && !is_blank(*line.at)))
        return FALSE;
    text_skip_blanks(&line);
    line = without_last_blanks(line);
    const char *open = find_library(line);
    frame->has_library = open != NULL;
    frame->library = open ? text_between(open + 1, text_end(line) - 1) : TEXT("");
    frame->symbol = without_offset(open ? without_last_blanks(text_between(line.at, open)) : line);
    text_drop_suffix(&frame->library, TEXT(" (deleted)"));
    return TRUE;
}

static gboolean read_ids(Text word, SampleLine *sample) {
    sample->pid = -1;
    if (!text_take_int(&word, &sample->tid))
        return FALSE;
    if (!text_take(&word, TEXT("/")))
        return !word.size;
    sample->pid = sample->tid;
    return text_to_int(word, &sample->tid);
}

static gboolean read_cpu(Text word, gint32 *cpu) {
    gint64 number = 0;
    if (!text_take(&word, TEXT("[")) || !text_take_int(&word, &number) ||
        !text_equal(word, TEXT("]")))
        return FALSE;
    *cpu = number >= 0 && number <= G_MAXINT32 ? (gint32)number : CPU_UNKNOWN;
    return TRUE;
}

/* report_sample.py prints microseconds, and once did so without their leading zeros. */
static gboolean read_time(Text word, gboolean from_simpleperf, gint64 *ts_ns) {
    size_t decimals = 0;
    if (!text_take_seconds(&word, ts_ns, &decimals) || !decimals || !text_equal(word, TEXT(":")))
        return FALSE;
    for (; from_simpleperf && decimals < 6; decimals++)
        *ts_ns -= *ts_ns % NS_PER_S / 10 * 9;
    return TRUE;
}

static gboolean is_event(Text word) {
    return text_ends(word, TEXT(":")) && (g_ascii_isalpha(*word.at) || *word.at == '_');
}

static gboolean read_after_ids(Text text, gboolean from_simpleperf, SampleLine *sample) {
    Text word = text_take_word(&text);
    sample->cpu = CPU_UNKNOWN;
    if (read_cpu(word, &sample->cpu))
        word = text_take_word(&text);
    sample->has_time = read_time(word, from_simpleperf, &sample->ts_ns);
    Text after_time = text;
    if (sample->has_time)
        word = text_take_word(&text);
    if (text_to_int(word, &sample->period)) {
        after_time = text;
        word = text_take_word(&text);
    } else {
        sample->period = 1;
    }
    gboolean has_event = is_event(word);
    sample->event = (Text){word.at, has_event ? word.size - 1 : 0};
    sample->rest = text_trim(has_event ? text : after_time);
    return sample->period >= 0 && (has_event || sample->has_time);
}

gboolean sample_line_read(Text line, SampleLine *sample) {
    enum { MAX_COMM_BYTES = 512 };
    text_skip_blanks(&line);
    /* A thread's name can hold blanks and numbers, so each word is tried as the id. */
    Text rest = line;
    text_take_word(&rest);
    while (rest.size && rest.at - line.at < MAX_COMM_BYTES) {
        Text word = text_take_word(&rest);
        if (word.size && read_ids(word, sample) &&
            read_after_ids(rest, word.at[-1] == '\t', sample)) {
            sample->comm = without_last_blanks(text_between(line.at, word.at));
            return TRUE;
        }
    }
    return FALSE;
}
