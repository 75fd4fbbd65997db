/* `atrace -z`: a line that says TRACE:, then ftrace text as a zlib stream. */
#include "stages/parse/damage.h"
#include "stages/parse/ftrace/reader.h"
#include "stages/parse/input/layers.h"

/* Old adb shells put a CR or two before every LF, in binary data too. The line end after TRACE:
 * shows how many. */
enum { MAX_ADDED_CRS = 2 };

typedef struct {
    size_t offset; /* of the zlib stream */
    size_t added_crs;
} Opening;

static gboolean find_opening(Text start, Opening *opening) {
    enum { DEFLATE_32K = 0x78, HEADER_DIVISOR = 31 };
    const char *mark = text_find(start, TEXT("TRACE:"));
    if (!mark)
        return FALSE;
    Text rest = text_between(mark + strlen("TRACE:"), text_end(start));
    for (opening->added_crs = 0;
         opening->added_crs < MAX_ADDED_CRS && text_take(&rest, TEXT("\r"));)
        opening->added_crs++;
    if (!text_take(&rest, TEXT("\n")) || rest.size < 2)
        return FALSE;
    opening->offset = rest.at - start.at;
    const guint8 *header = (const guint8 *)rest.at;
    return header[0] == DEFLATE_32K && (header[0] << 8 | header[1]) % HEADER_DIVISOR == 0;
}

static Probe probe(Text start) {
    Opening opening;
    return find_opening(start, &opening) ? PROBE_CERTAIN : PROBE_NO;
}

typedef struct {
    Input *inner;
    Text line_end; /* what each LF became */
} Restorer;

static gssize read_restored(gpointer state, char *buffer, size_t size, GError **error) {
    const Restorer *restorer = state;
    Text line_end = restorer->line_end;
    Text ahead = input_peek(restorer->inner, line_end.size);
    if (!ahead.size)
        return input_fail_short(restorer->inner, "compressed data", error);
    if (text_starts(ahead, line_end)) {
        *buffer = '\n';
        input_skip(restorer->inner, line_end.size);
        return 1;
    }
    size_t count = MIN(ahead.size, size);
    const char *next = memchr(ahead.at + 1, line_end.at[0], count - 1);
    count = next ? (size_t)(next - ahead.at) : count;
    memcpy(buffer, ahead.at, count);
    input_skip(restorer->inner, count);
    return (gssize)count;
}

static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    Opening opening;
    if (!find_opening(input_peek(input, PROBE_BYTES), &opening))
        return FAIL(error, ERROR_NOT_MINE, "no compressed data follows a line that says TRACE:");
    input_skip(input, opening.offset);
    Restorer restorer = {input, text_after(TEXT("\r\r\n"), MAX_ADDED_CRS - opening.added_crs)};
    g_autoptr(Input) restored = input_new(read_restored, &restorer, NULL);
    g_autoptr(Input) text = input_inflate(opening.added_crs ? restored : input);
    g_autoptr(FtraceReader) reader = ftrace_reader_new(source, options);
    ftrace_read_lines(reader, text);
    damage_from_long_lines(source, text);

    const GError *failure = input_failure(text);
    if (failure && !input_failure(input)) {
        g_autofree char *problem = g_strdup_printf("%s, at offset %" G_GINT64_FORMAT,
                                                   failure->message, input_offset(input));
        if (failure->code != ERROR_CUT_SHORT || !reader->events)
            return FAIL(error, failure->code, "%s", problem);
        source_add_issue(source, ISSUE_TRUNCATED, "%s", problem);
    }
    return ftrace_require_events(reader, error);
}

const Format atrace_compressed_format = {
    .name = "atrace_compressed",
    .description = "compressed atrace output (atrace -z, .ctrace)",
    .family = FTRACE_FAMILY,
    .probe = probe,
    .parse = parse,
};
