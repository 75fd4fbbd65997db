/* The text of `perf script` and of simpleperf's report_sample.py: a line for each sample, then a
 * line for each of its frames, the innermost first. */
#include "stages/parse/samples/profiling.h"
#include "stages/parse/samples/script_line.h"

enum { MAX_REMEMBERED_BYTES = 16 << 20 };

typedef struct {
    Profile *profile;
    Names *names;
    gboolean traces_off_cpu;
    gint64 samples;

    const Task *task; /* of the sample whose frames are being read; NULL between samples */
    StackSample sample;
    GArray *frames; /* StackFrameId */
    GArray *kinds;  /* guint8: a library's CodeKind plus 1, by NameId */

    /* The lines of callers repeat in sample after sample, so each is taken apart once. */
    Names *known_lines;
    GArray *known_frames; /* StackFrameId, by the id of its line, less 1 */
    size_t remembered_bytes;
} Reader;

static void end_sample(Reader *reader) {
    if (reader->task) {
        reader->sample.stack = profile_stack(
            reader->profile, (const StackFrameId *)reader->frames->data, reader->frames->len);
        profile_add_sample(reader->profile, reader->task, reader->sample);
    }
    reader->task = NULL;
    g_array_set_size(reader->frames, 0);
}

static CodeKind kind_of(Reader *reader, NameId library, Text path) {
    if (library >= reader->kinds->len)
        g_array_set_size(reader->kinds, library + 1);
    guint8 *known = &g_array_index(reader->kinds, guint8, library);
    if (!*known)
        *known = library_kind(path) + 1;
    return *known - 1;
}

static void push_frame(Reader *reader, StackFrame frame) {
    if (reader->frames->len > MAX_STACK_DEPTH)
        return;
    StackFrameId id = profile_frame(reader->profile, frame);
    g_array_append_val(reader->frames, id);
}

/* perf-map-agent writes inlined Java methods as "outer->inner". Returns the outermost. */
static Text push_inlined(Reader *reader, Text symbol, StackFrame frame) {
    frame.kind = CODE_INLINED;
    for (size_t at = symbol.size; at-- > 1;) {
        if (text_starts(text_after(symbol, at), TEXT("->")) && at + 2 < symbol.size) {
            frame.function = names_intern(reader->names, text_after(symbol, at + 2));
            push_frame(reader, frame);
            symbol.size = at;
        }
    }
    return symbol;
}

static void add_frame(Reader *reader, FrameLine line) {
    StackFrame frame = {.address = line.address};
    if (text_equal(line.library, TEXT("inlined"))) {
        frame.kind = CODE_INLINED;
    } else if (line.library.size && !text_equal(line.library, TEXT("[unknown]"))) {
        frame.library = names_intern(reader->names, line.library);
        frame.kind = kind_of(reader, frame.library, line.library);
    }
    if (frame.kind == CODE_JIT && !text_find(line.symbol, TEXT("operator")))
        line.symbol = push_inlined(reader, line.symbol, frame);
    /* Only simpleperf writes such a name, and only its addresses are known to be the file's. */
    if (frame.library && is_name_by_offset(line.symbol, line.library, line.address)) {
        frame.mapping = profiling_file_mapping(reader->profile, frame.library, frame.kind);
        frame.relative_address = line.address;
        push_frame(reader, frame);
        return;
    }
    frame.function = line.symbol.size && !text_equal(line.symbol, TEXT("[unknown]"))
                         ? names_intern(reader->names, line.symbol)
                         : name_by_library(reader->names, line.library);
    push_frame(reader, frame);
}

static void add_frame_line(Reader *reader, Text text, FrameLine line) {
    guint before = reader->frames->len;
    add_frame(reader, line);
    if (reader->frames->len != before + 1 || !line.has_library ||
        reader->remembered_bytes > MAX_REMEMBERED_BYTES)
        return;
    if (names_intern(reader->known_lines, text) > reader->known_frames->len) {
        g_array_append_val(reader->known_frames,
                           g_array_index(reader->frames, StackFrameId, before));
        reader->remembered_bytes += text.size;
    }
}

static gboolean add_known_caller(Reader *reader, Text text) {
    GArray *frames = reader->frames;
    NameId known = frames->len && frames->len < MAX_STACK_DEPTH
                       ? names_find(reader->known_lines, text)
                       : NAME_NONE;
    if (known)
        g_array_append_val(frames, g_array_index(reader->known_frames, StackFrameId, known - 1));
    return known != NAME_NONE;
}

static gboolean begin_sample(Reader *reader, const SampleLine *line) {
    Profile *profile = reader->profile;
    FrameLine frame;
    gboolean has_frame = frame_line_read(line->rest, &frame) && frame.has_library;
    if (!line->event.size && line->rest.size && !has_frame)
        return FALSE;
    if (!profile->events->len)
        profile->untimed = !line->has_time;
    if (profile->untimed == line->has_time)
        return FALSE;
    int event = profiling_event(profile, line->event.size ? line->event : TEXT("samples"),
                                reader->traces_off_cpu);
    if (event < 0)
        return FALSE;
    profile_event_at(profile, event)->waits_given = TRUE;

    gint64 ts_ns = line->has_time ? line->ts_ns : reader->samples * NS_PER_MS;
    Task *task = source_task(profile->source, line->tid);
    task_saw_name(profile->source, task, ts_ns, line->comm);
    if (line->pid >= 0)
        task_saw_process(profile->source, task, ts_ns, line->pid);
    reader->samples++;
    reader->task = task;
    reader->sample = (StackSample){ts_ns, line->period, .event = event, .cpu = line->cpu};
    if (has_frame) {
        add_frame(reader, frame);
        end_sample(reader);
    }
    return TRUE;
}

/* "# key : value" */
static void read_comment(Reader *reader, Text comment) {
    Text key = text_trim(text_take_until(&comment, ':'));
    Text value = text_trim(comment);
    if (text_equal(key, TEXT("trace_offcpu")))
        reader->traces_off_cpu = text_equal(value, TEXT("true"));
    profiling_note(reader->profile->source, key, value);
}

/* From `perf script --show-task-events` and its like. */
static gboolean read_other_record(Reader *reader, const Line *line) {
    if (text_find(line->text, TEXT(" PERF_RECORD_LOST")))
        source_count_damage(reader->profile->source, ISSUE_DATA_LOSS,
                            "places where the recorder lost samples", "line", line->number);
    return text_find(line->text, TEXT(" PERF_RECORD_")) != NULL;
}

static gboolean read_line(Reader *reader, const Line *line) {
    Text text = line->text;
    FrameLine frame;
    gboolean indented = text.size && (*text.at == '\t' || *text.at == ' ');
    gboolean is_frame =
        frame_line_read(text, &frame) && (frame.has_library || (indented && !line->unterminated));
    /* A thread named "dd" starts like a frame, but not after a tab or another frame. */
    gboolean surely_frame = is_frame && (*text.at == '\t' || reader->frames->len);
    SampleLine sample;
    if (!surely_frame && sample_line_read(text, &sample) && (sample.has_time || !is_frame) &&
        *text.at != '#') {
        end_sample(reader);
        return read_other_record(reader, line) || begin_sample(reader, &sample);
    }
    if (is_frame) {
        if (reader->task)
            add_frame_line(reader, text, frame);
        else
            damage_in_line(reader->profile->source,
                           "frames with no sample line above them, as after a blank line",
                           line->number, line->unterminated);
        return TRUE;
    }
    if (text_take(&text, TEXT("#")))
        read_comment(reader, text);
    else if (!text_trim(text).size)
        end_sample(reader);
    else if (!text_starts(text, TEXT("\t\t")) && !text_starts(text, TEXT("\ttracing data:")))
        return !reader->samples; /* a banner */
    return TRUE;
}

static gboolean parse(Input *input, Source *source, G_GNUC_UNUSED const ParseOptions *options,
                      GError **error) {
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(StackFrameId));
    g_autoptr(GArray) kinds = g_array_new(FALSE, TRUE, sizeof(guint8));
    g_autoptr(Names) known_lines = names_new();
    g_autoptr(GArray) known_frames = g_array_new(FALSE, FALSE, sizeof(StackFrameId));
    Reader reader = {profiling_start(source),    source->store->names,
                     .frames = frames,           .kinds = kinds,
                     .known_lines = known_lines, .known_frames = known_frames};
    Line line;
    while (input_line(input, &line))
        if (!add_known_caller(&reader, line.text) && !read_line(&reader, &line))
            damage_in_line(source, UNREADABLE_LINES, line.number, line.unterminated);
    end_sample(&reader);
    return profiling_finish(reader.profile, 0, error);
}

static gboolean is_whole_frame(Text text) {
    FrameLine frame;
    return frame_line_read(text, &frame) && frame.has_library;
}

static gboolean names_a_recorder(Text line) {
    return text_starts(line, TEXT("# cmdline : ")) && text_find(line, TEXT("perf")) &&
           text_find(line, TEXT(" record"));
}

/* Documents quote samples too, so they must be most of the text. */
static Probe probe(Text start) {
    enum { BANNER_LINES = 20 };
    g_autoptr(Input) input = input_from_memory(start.at, start.size);
    int samples = 0;
    int frames = 0;
    int others = 0;
    gboolean has_header = FALSE;
    Line line;
    while (others <= BANNER_LINES + frames && input_line(input, &line)) {
        SampleLine sample;
        FrameLine frame;
        if (!text_trim(line.text).size || *line.text.at == '#') {
            has_header |= names_a_recorder(line.text);
        } else if (sample_line_read(line.text, &sample) &&
                   (sample.has_time || !sample.rest.size || is_whole_frame(sample.rest))) {
            samples += sample.has_time || !is_whole_frame(line.text);
            frames +=
                is_whole_frame(sample.rest) || (sample.has_time && sample.event.size &&
                                                (sample.cpu != CPU_UNKNOWN || sample.period > 1));
        } else if (samples && frame_line_read(line.text, &frame) &&
                   (frame.has_library || *line.text.at == '\t')) {
            frames++;
        } else {
            others += !text_starts(line.text, TEXT("\t\t"));
        }
    }
    if (samples && frames && others <= BANNER_LINES + frames && others <= 2 * (samples + frames))
        return PROBE_LIKELY;
    return has_header && !others ? PROBE_MAYBE : PROBE_NO;
}

const Format perf_script_format = {
    .name = "perf_script",
    .description = "Stack samples as text, from `perf script` or simpleperf's report_sample.py",
    .probe = probe,
    .parse = parse,
};
