/* systrace's HTML: megabytes of viewer, then ftrace text and ps listings inside script elements. */
#include "stages/parse/ftrace/reader.h"
#include "stages/parse/input/scan.h"
#include "stages/store/model/unread.h"

typedef enum {
    BLOCK_NONE,
    BLOCK_SCRIPT, /* <script class="trace-data">, whose lines are as they were recorded */
    BLOCK_JSON,   /* the same element, holding the recorder's own events */
    BLOCK_STRING, /* old systrace's JavaScript string, whose lines end in \n\ */
} Block;

/* The viewer's code holds these words too, but never at the start of a line. */
static Block take_opening(Text *line) {
    text_skip_blanks(line);
    if (text_take(line, TEXT("<script class=\"trace-data\""))) {
        text_take_until(line, '>');
        return BLOCK_SCRIPT;
    }
    return text_take(line, TEXT("var linuxPerfData = \"\\")) ? BLOCK_STRING : BLOCK_NONE;
}

static Probe probe(Text start) {
    g_autoptr(Input) input = input_from_memory(start.at, start.size);
    Line line;
    while (input_line(input, &line))
        if (take_opening(&line.text) != BLOCK_NONE ||
            text_starts(line.text, TEXT("<title>Android System Trace</title>")))
            return PROBE_CERTAIN;
    return PROBE_NO;
}

/* Strips the wrapping from a line of the block. Returns whether the block ends with it. */
static gboolean unwrap(Block block, Text *line) {
    while (line->size && g_ascii_isspace(line->at[line->size - 1]))
        line->size--;
    if (block != BLOCK_STRING)
        return text_drop_suffix(line, TEXT("</script>"));
    gboolean ends = !text_drop_suffix(line, TEXT("\\")) && text_drop_suffix(line, TEXT("\";"));
    text_drop_suffix(line, TEXT("\\n"));
    return ends;
}

static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    g_autoptr(FtraceReader) reader = ftrace_reader_new(source, options);
    Block block = BLOCK_NONE;
    gboolean page_ended = FALSE;
    Line line = {0};
    while (input_line(input, &line)) {
        /* JSON can be one line that is too long, and so lose its end. */
        if (block == BLOCK_NONE || block == BLOCK_JSON) {
            reader->context = IN_PREAMBLE;
            Block opened = take_opening(&line.text);
            block = opened == BLOCK_NONE ? block : opened;
            page_ended |= text_ends(text_trim(line.text), TEXT("</html>"));
        }
        if (block == BLOCK_SCRIPT && reader->context == IN_PREAMBLE &&
            text_starts(line.text, TEXT("{"))) {
            block = BLOCK_JSON;
            source_count_unread(source, TEXT("JSON block"), 1);
        }
        if (block == BLOCK_NONE)
            continue;
        gboolean ends = unwrap(block, &line.text);
        line.unterminated &= !ends;
        if (block != BLOCK_JSON && !line.unterminated)
            ftrace_read_line(reader, &line);
        if (ends)
            block = BLOCK_NONE;
    }

    gboolean cut = block != BLOCK_NONE || (!reader->events && !page_ended);
    if (cut && !reader->events)
        return FAIL(error, ERROR_CUT_SHORT,
                    "the page ends at line %" G_GINT64_FORMAT ", before its first event",
                    line.number);
    if (cut && block != BLOCK_JSON && !input_failure(input))
        source_add_issue(source, ISSUE_TRUNCATED,
                         "the page ends inside its trace data, at line %" G_GINT64_FORMAT,
                         line.number);
    return ftrace_require_events(reader, error);
}

const Format systrace_format = {
    .name = "systrace",
    .description = "systrace HTML page, old or new",
    .family = FTRACE_FAMILY,
    .probe = probe,
    .parse = parse,
};
