/* Plain ftrace text: the kernel's trace and trace_pipe files, atrace, and trace-cmd's reports. */
#include "stages/parse/ftrace/reader.h"
#include "stages/parse/input/scan.h"

static gboolean opens_document(Text line) {
    static const char *const openings[] = {"<!doctype", "<html", "<?xml", "{\"", "[{"};
    for (guint i = 0; i < G_N_ELEMENTS(openings); i++)
        if (text_has_key(line, text_of(openings[i])))
            return TRUE;
    return FALSE;
}

/* Notes and logs can quote an event, so without the kernel's header most lines must be events. */
static Probe probe(Text start) {
    g_autoptr(Input) input = input_from_memory(start.at, start.size);
    g_autoptr(LineSplitter) splitter = NULL; /* large, and most files have no use for it */
    gboolean headed = FALSE;
    int events = 0;
    int others = 0; /* since the first event or heading */
    Line line;
    while (input_line(input, &line)) {
        Text text = text_trim(line.text);
        EventLine event;
        if (!events && opens_document(text))
            return PROBE_NO;
        if (text_starts(text, TEXT("# tracer: ")) || text_equal(text, TEXT("PROCESS DUMP")))
            return PROBE_LIKELY;
        if (events && process_list_read_header(&(ProcessList){0}, text))
            break;
        gboolean may_be_event = text_find(text, TEXT(":")) != NULL;
        if (may_be_event && !splitter)
            splitter = line_splitter_new();
        if (may_be_event && event_line_split(splitter, text, &event))
            events++;
        else if (ftrace_is_heading(text))
            headed = TRUE;
        else if ((events || headed) && text.size && !text_starts(text, TEXT("=> ")) &&
                 !line.unterminated)
            others++;
    }
    if (events)
        return headed || events >= others ? PROBE_LIKELY : PROBE_NO;
    return headed && !others ? PROBE_MAYBE : PROBE_NO;
}

static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    g_autoptr(FtraceReader) reader = ftrace_reader_new(source, options);
    ftrace_read_lines(reader, input);
    return ftrace_require_events(reader, error);
}

const Format ftrace_format = {
    .name = "ftrace",
    .description = "ftrace or atrace text, or a trace-cmd report",
    .family = FTRACE_FAMILY,
    .probe = probe,
    .parse = parse,
};
