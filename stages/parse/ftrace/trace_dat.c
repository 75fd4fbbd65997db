/* trace-cmd's trace.dat, read as the text that a child process makes of it. */
#include "stages/parse/ftrace/trace_dat.h"

#include "base/program.h"
#include "stages/parse/damage.h"
#include "stages/parse/ftrace/reader.h"
#include "stages/parse/input/child_output.h"

#define MAGIC TEXT("\x17\x08\x44tracing")

enum { MAX_SILENCE_MS = 20000 };

static Probe probe(Text start) {
    return text_starts(start, MAGIC) ? PROBE_CERTAIN : PROBE_NO;
}

static gboolean check_version(Text start, GError **error) {
    if (!text_take(&start, MAGIC) || start.size < 2)
        return FAIL(error, ERROR_CUT_SHORT, "the file ends inside its header");
    return text_starts(start, TEXT("6\0")) || text_starts(start, TEXT("7\0")) ||
           FAIL(error, ERROR_UNSUPPORTED,
                "the trace.dat version at offset %zu is not 6 or 7; use `trace-cmd convert`",
                MAGIC.size);
}

/* The library maps the file's pages, and crashes or loses events where the machine's are larger. */
static gboolean check_page_size(Text start, GError **error) {
    enum { BIG_ENDIAN_AT = 12, PAGE_SIZE_AT = 14, SMALLEST_PAGE = 4096 };
    guint32 size = 0;
    if (start.size < PAGE_SIZE_AT + sizeof size)
        return TRUE;
    memcpy(&size, start.at + PAGE_SIZE_AT, sizeof size);
    size = start.at[BIG_ENDIAN_AT] ? GUINT32_FROM_BE(size) : GUINT32_FROM_LE(size);
    return machine_page_bytes() <= MAX(size, SMALLEST_PAGE) ||
           FAIL(error, ERROR_UNSUPPORTED,
                "the file has pages of %u bytes, which libtracecmd misreads on this machine, with "
                "pages of %zu; run `trace-cmd report` where it was recorded, and give that text",
                size, machine_page_bytes());
}

/* The library seeks, which a compressed input cannot do. */
static gboolean copy_input(Input *input, Scratch *copy, gint64 *size, GError **error) {
    for (Text bytes; (bytes = input_peek(input, 1)).size; input_skip(input, bytes.size)) {
        scratch_append(copy, bytes.at, bytes.size);
        *size += (gint64)bytes.size;
    }
    return scratch_check(copy, error);
}

/* Returns whether the child got to the end. */
static gboolean read_text(FtraceReader *reader, Input *text) {
    Line line;
    while (input_line(text, &line) && !line.unterminated) {
        if (text_equal(line.text, TEXT(TRACE_DAT_END_LINE)))
            return TRUE;
        ftrace_read_line(reader, &line);
    }
    return FALSE;
}

static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    if (!built_with_libtracecmd)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "this sppipe was built without libtracecmd, and so cannot read trace.dat; "
                    "give it the text that `trace-cmd report` prints");
    const char *const arguments[] = {program_self(), TRACE_DAT_CHILD_ARGUMENT, NULL};
    g_autoptr(Scratch) copy = scratch_new(g_get_tmp_dir());
    ChildJob job = {arguments, copy, .max_silence_ms = MAX_SILENCE_MS};
    if (!check_version(input_peek(input, PROBE_BYTES), error) ||
        !check_page_size(input_peek(input, PROBE_BYTES), error) ||
        !copy_input(input, copy, &job.file_size, error))
        return FALSE;
    g_autoptr(Input) text = child_output_open(&job, error);
    if (!text)
        return FALSE;
    g_autoptr(FtraceReader) reader = ftrace_reader_new(source, options);
    reader->unit = "event";
    gboolean whole = read_text(reader, text);
    damage_from_long_lines(source, text);
    if (whole)
        return ftrace_require_events(reader, error);

    g_autofree char *problem = g_strdup_printf(
        "libtracecmd read %" G_GINT64_FORMAT " events of a file that ends at offset "
        "%" G_GINT64_FORMAT ": %s",
        reader->events, job.file_size,
        input_failure(text) ? input_failure(text)->message : "the file is cut short or damaged");
    if (!reader->events)
        return FAIL(error, ERROR_CORRUPT, "%s", problem);
    for (int cpu = 0; cpu < source->cpu_count; cpu++)
        kernel_lost_events(reader->kernel, cpu);
    source_add_issue(source, ISSUE_CORRUPT, "%s", problem);
    return TRUE;
}

const Format trace_dat_format = {
    .name = "trace_dat",
    .description = "trace-cmd's trace.dat, version 6 or 7",
    .family = FTRACE_FAMILY,
    .probe = probe,
    .parse = parse,
};
