/* The text of `simpleperf report-sample`: records of indented "key: value" lines. */
#include "stages/parse/samples/profiling.h"

typedef enum { IN_OTHER, IN_META, IN_SAMPLE, IN_SWITCH, IN_LOSSES } Section;

typedef struct {
    Section section;
    gint64 first_line;
    gboolean has_time;
    gboolean has_tid;
    gboolean switches_on;
    gint64 tid;
    NameId thread_name;
    StackSample sample;
} Record;

typedef struct {
    Profile *profile;
    Names *names;
    gboolean traces_off_cpu;
    gboolean has_ended; /* its last record was seen */
    gint64 lost;
    Record record;
    GArray *frames; /* StackFrame, the innermost first */
} Reader;

static void add_sample(Reader *reader, Task *task) {
    Record *record = &reader->record;
    if (record->thread_name)
        task_saw_name(reader->profile->source, task, record->sample.ts_ns,
                      text_of(names_text(reader->names, record->thread_name)));
    for (guint i = profile_admit_depth(reader->profile, reader->frames->len); i-- > 0;) {
        StackFrame frame = g_array_index(reader->frames, StackFrame, i);
        if (!frame.function) {
            source_count_damage(reader->profile->source, ISSUE_CORRUPT,
                                "frames with no symbol line", "line", record->first_line);
            frame.function = name_by_library(reader->names, TEXT(""));
        } else if (frame.library &&
                   is_name_by_offset(text_of(names_text(reader->names, frame.function)),
                                     text_of(names_text(reader->names, frame.library)),
                                     frame.address)) {
            frame.function = NAME_NONE;
        }
        record->sample.stack = profile_call(reader->profile, record->sample.stack,
                                            profile_frame(reader->profile, frame));
    }
    /* The oldest versions name no event. */
    if (record->sample.event < 0)
        record->sample.event =
            reader->profile->events->len ? 0 : profile_event(reader->profile, TEXT("samples"));
    profile_add_sample(reader->profile, task, record->sample);
}

static void end_record(Reader *reader) {
    const Record *record = &reader->record;
    Source *source = reader->profile->source;
    gboolean whole = record->has_time && record->has_tid;
    if (record->section == IN_SAMPLE && whole)
        add_sample(reader, source_task(source, record->tid));
    else if (record->section == IN_SAMPLE)
        source_count_damage(source, ISSUE_CORRUPT, "samples with no time or thread", "line",
                            record->first_line);
    else if (record->section == IN_SWITCH && whole && record->switches_on)
        profile_add_resumption(reader->profile, source_task(source, record->tid),
                               record->sample.ts_ns);
    g_array_set_size(reader->frames, 0);
}

static Section section_named(Text key) {
    static const char *const keys[] = {[IN_META] = "meta_info",
                                       [IN_SAMPLE] = "sample",
                                       [IN_SWITCH] = "context_switch",
                                       [IN_LOSSES] = "lost_situation"};
    for (Section section = IN_META; section < G_N_ELEMENTS(keys); section++)
        if (text_equal(key, text_of(keys[section])))
            return section;
    return IN_OTHER;
}

static gboolean read_frame_field(Reader *reader, Text key, Text value) {
    GArray *frames = reader->frames;
    if (text_equal(key, TEXT("vaddr_in_file"))) {
        StackFrame frame = {0};
        gboolean read = text_take_hex(&value, &frame.address);
        if (frames->len <= MAX_STACK_DEPTH)
            g_array_append_val(frames, frame);
        return read;
    }
    if (!frames->len)
        return TRUE;
    StackFrame *frame = &g_array_index(frames, StackFrame, frames->len - 1);
    if (text_equal(key, TEXT("file"))) {
        frame->library = names_intern(reader->names, value);
        frame->kind = library_kind(value);
        frame->mapping = profiling_file_mapping(reader->profile, frame->library, frame->kind);
        frame->relative_address = frame->address;
    } else if (text_equal(key, TEXT("symbol"))) {
        text_take(&value, TEXT("*")); /* marks a name made of the library and an offset */
        frame->function = names_intern(reader->names, value);
    } else if (text_equal(key, TEXT("execution_type"))) {
        if (text_starts(value, TEXT("jit")))
            frame->kind = CODE_JIT;
        else if (text_starts(value, TEXT("interpreted")))
            frame->kind = CODE_INTERPRETED;
    }
    return TRUE;
}

static gboolean read_field(Reader *reader, Text key, Text value) {
    Record *record = &reader->record;
    StackSample *sample = &record->sample;
    gint64 number = 0;
    gboolean is_count = text_to_int(value, &number) && number >= 0;
    if (text_equal(key, TEXT("event_type"))) {
        sample->event = profiling_event(reader->profile, value, reader->traces_off_cpu);
        if (sample->event < 0)
            record->section = IN_OTHER;
        return TRUE;
    }
    if (text_equal(key, TEXT("time"))) {
        sample->ts_ns = number;
        return record->has_time = is_count && time_is_valid(number);
    }
    if (text_equal(key, TEXT("thread_id")))
        return record->has_tid = text_to_int(value, &record->tid);
    if (text_equal(key, TEXT("event_count"))) {
        sample->weight = is_count ? number : 0;
        return is_count;
    }
    if (text_equal(key, TEXT("lost_count")))
        reader->lost = is_count ? number : 0;
    else if (text_equal(key, TEXT("thread_name")))
        record->thread_name = names_intern(reader->names, value);
    else if (text_equal(key, TEXT("switch_on")))
        record->switches_on = text_equal(value, TEXT("true"));
    else if (text_equal(key, TEXT("trace_offcpu")))
        reader->traces_off_cpu = text_equal(value, TEXT("true"));
    else if (record->section == IN_META)
        profiling_note(reader->profile->source, key, value);
    else
        return read_frame_field(reader, key, value);
    return TRUE;
}

static gboolean read_line(Reader *reader, const Line *line) {
    Text value = text_trim(line->text);
    if (!value.size)
        return TRUE;
    gboolean has_key = memchr(value.at, ':', value.size) != NULL;
    Text key = text_take_until(&value, ':');
    Section section = value.size ? IN_OTHER : section_named(key);
    if (section != IN_OTHER) {
        end_record(reader);
        reader->record = (Record){section, line->number,
                                  .sample = {.weight = 1, .event = -1, .cpu = CPU_UNKNOWN}};
        reader->has_ended = section == IN_LOSSES;
        return TRUE;
    }
    return reader->record.section == IN_OTHER ||
           (has_key && key.at != line->text.at && read_field(reader, key, text_trim(value)));
}

static gboolean is_protobuf_dump(Text start) {
    return text_starts(start, TEXT("magic: SIMPLEPERF"));
}

static gboolean parse(Input *input, Source *source, G_GNUC_UNUSED const ParseOptions *options,
                      GError **error) {
    if (is_protobuf_dump(input_peek(input, PROBE_BYTES)))
        return FAIL(error, ERROR_UNSUPPORTED,
                    "the output of --dump-protobuf-report is not read: give the trace itself");
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(StackFrame));
    Reader reader = {profiling_start(source), source->store->names, .frames = frames};
    Line line = {0};
    while (input_line(input, &line))
        if (!read_line(&reader, &line))
            damage_in_line(source, UNREADABLE_LINES, line.number, line.unterminated);
    end_record(&reader);
    if (!reader.has_ended && !input_failure(input))
        source_add_issue(source, ISSUE_TRUNCATED,
                         "the text ends at line %" G_GINT64_FORMAT ", before lost_situation",
                         line.number);
    return profiling_finish(reader.profile, (guint64)reader.lost, error);
}

static Probe probe(Text start) {
    enum { BANNER_LINES = 20 };
    if (is_protobuf_dump(start))
        return PROBE_LIKELY;
    g_autoptr(Input) input = input_from_memory(start.at, start.size);
    Line line;
    while (input_line(input, &line) && line.number <= BANNER_LINES) {
        Text text = text_trim(line.text);
        if (text_equal(text, TEXT("meta_info:")) && text_find(start, TEXT("  event_type: ")))
            return PROBE_LIKELY;
        if (text_equal(text, TEXT("sample:")) && text_find(start, TEXT("  vaddr_in_file: ")))
            return PROBE_LIKELY;
    }
    return PROBE_NO;
}

const Format simpleperf_samples_format = {
    .name = "simpleperf_samples",
    .description = "Stack samples as text, from `simpleperf report-sample`",
    .probe = probe,
    .parse = parse,
};
