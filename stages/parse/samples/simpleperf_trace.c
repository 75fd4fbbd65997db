/* The protobuf trace of `simpleperf report-sample --protobuf`, which Android Studio also saves.
 * Its samples refer to files and threads that follow them, so it is read twice. */
#include "stages/parse/input/protobuf.h"
#include "stages/parse/samples/fields.h"
#include "stages/parse/samples/file_copy.h"
#include "stages/parse/samples/profiling.h"

#define MAGIC TEXT("SIMPLEPERF")

enum { RECORD_SAMPLE = 1, RECORD_LOST, RECORD_FILE, RECORD_THREAD, RECORD_META, RECORD_SWITCH };
enum { RUNS_INTERPRETED = 1, RUNS_JIT = 2 };

typedef struct {
    NameId path;
    CodeKind kind;
    GArray *symbols; /* NameId */
    CodeMappingId mapping;
} File;

typedef struct {
    Profile *profile;
    Names *names;
    GHashTable *files; /* id -> File * */
    GArray *events;    /* int: the profile's event, by the trace's index */
    GArray *frames;    /* StackFrameId, of the sample being read */
    guint64 lost;
} Reader;

static void file_free(gpointer data) {
    g_array_unref(((File *)data)->symbols);
    g_free(data);
}

static gboolean read_file(Reader *reader, Text bytes) {
    ProtoFlat flat;
    if (!proto_flatten(bytes, 2, &flat))
        return FALSE;
    File *file = g_new(File, 1);
    *file = (File){names_intern(reader->names, flat.texts[2]), library_kind(flat.texts[2]),
                   g_array_new(FALSE, FALSE, sizeof(NameId))};
    file->mapping = profiling_file_mapping(reader->profile, file->path, file->kind);
    g_hash_table_replace(reader->files, GUINT_TO_POINTER((guint32)flat.ints[1]), file);
    ProtoField field;
    for (Proto proto = proto_open(bytes); proto_next(&proto, &field);) {
        if (field.number == 3) {
            NameId symbol = names_intern(reader->names, field.bytes);
            g_array_append_val(file->symbols, symbol);
        }
    }
    return TRUE;
}

static gboolean read_thread(Reader *reader, Text bytes) {
    Source *source = reader->profile->source;
    ProtoFlat flat;
    if (!proto_flatten(bytes, 3, &flat))
        return FALSE;
    Task *task = source_task(source, (gint32)flat.ints[1]);
    task_saw_name(source, task, 0, flat.texts[3]);
    task_saw_process(source, task, 0, (gint32)flat.ints[2]);
    return TRUE;
}

static gboolean read_meta(Reader *reader, Text bytes) {
    ProtoFlat flat;
    if (!proto_flatten(bytes, 6, &flat))
        return FALSE;
    profiling_note(reader->profile->source, TEXT("app_package_name"), flat.texts[2]);
    ProtoField field;
    for (Proto proto = proto_open(bytes); proto_next(&proto, &field);) {
        if (field.number != 1)
            continue;
        /* Older traces have no flag; --trace-offcpu adds sched_switch after the event asked for. */
        gboolean off_cpu = proto_has(&flat, 6) ? flat.ints[6] != 0 : reader->events->len == 1;
        int event = profiling_event(reader->profile, field.bytes, off_cpu);
        if (event < 0)
            return FALSE;
        g_array_append_val(reader->events, event);
    }
    return TRUE;
}

static gboolean read_definition(Reader *reader, const ProtoField *record) {
    ProtoFlat flat;
    switch (record->number) {
    case RECORD_FILE:
        return read_file(reader, record->bytes);
    case RECORD_THREAD:
        return read_thread(reader, record->bytes);
    case RECORD_META:
        return read_meta(reader, record->bytes);
    case RECORD_LOST:
        if (!proto_flatten(record->bytes, 2, &flat))
            return FALSE;
        reader->lost = (guint64)flat.ints[2];
        return TRUE;
    default:
        return TRUE;
    }
}

static gboolean read_frame(Reader *reader, Text bytes) {
    ProtoFlat flat;
    if (!proto_flatten(bytes, 4, &flat))
        return FALSE;
    StackFrame frame = {.address = (guint64)flat.ints[1]};
    const File *file = g_hash_table_lookup(reader->files, GUINT_TO_POINTER((guint32)flat.ints[2]));
    guint32 symbol = (guint32)flat.ints[3];
    if (file) {
        frame.library = file->path;
        frame.kind = file->kind;
        frame.mapping = file->mapping;
        frame.relative_address = frame.address;
        if (symbol < file->symbols->len)
            frame.function = g_array_index(file->symbols, NameId, symbol);
    }
    if (flat.ints[4] == RUNS_INTERPRETED || flat.ints[4] == RUNS_JIT)
        frame.kind = flat.ints[4] == RUNS_JIT ? CODE_JIT : CODE_INTERPRETED;
    StackFrameId id = profile_frame(reader->profile, frame);
    g_array_append_val(reader->frames, id);
    return TRUE;
}

static gboolean read_sample(Reader *reader, Text bytes) {
    ProtoFlat flat;
    if (!proto_flatten(bytes, 5, &flat) || !time_is_valid(flat.ints[1]) || flat.ints[4] < 0 ||
        (guint64)flat.ints[5] >= reader->events->len)
        return FALSE;
    g_array_set_size(reader->frames, 0);
    ProtoField field;
    for (Proto proto = proto_open(bytes); proto_next(&proto, &field);)
        if (field.number == 3 && !read_frame(reader, field.bytes))
            return FALSE;
    StackSample sample = {flat.ints[1], proto_has(&flat, 4) ? flat.ints[4] : 1,
                          profile_stack(reader->profile, (const StackFrameId *)reader->frames->data,
                                        reader->frames->len),
                          g_array_index(reader->events, int, flat.ints[5]), CPU_UNKNOWN};
    profile_add_sample(reader->profile, source_task(reader->profile->source, (gint32)flat.ints[2]),
                       sample);
    return TRUE;
}

static gboolean read_event(Reader *reader, const ProtoField *record) {
    if (record->number != RECORD_SWITCH)
        return record->number != RECORD_SAMPLE || read_sample(reader, record->bytes);
    ProtoFlat flat;
    if (!proto_flatten(record->bytes, 3, &flat) || !time_is_valid(flat.ints[2]))
        return FALSE;
    if (flat.ints[1])
        profile_add_resumption(reader->profile,
                               source_task(reader->profile->source, (gint32)flat.ints[3]),
                               flat.ints[2]);
    return TRUE;
}

/* Returns the offset at which the records break off, or 0 when they end as they should. */
static gint64 read_records(Reader *reader, const FileCopy *copy,
                           gboolean (*read)(Reader *, const ProtoField *)) {
    g_autoptr(Input) input = file_copy_open(copy, 0, copy->size);
    input_skip(input, MAGIC.size + sizeof(guint16));
    for (;;) {
        gint64 offset = input_offset(input);
        Text bytes;
        if (!input_take_sized(input, &bytes))
            return offset;
        if (!bytes.size)
            return 0;
        Proto proto = proto_open(bytes);
        ProtoField record;
        if (proto_next(&proto, &record) ? !read(reader, &record) : read == read_event)
            source_count_damage(reader->profile->source, ISSUE_CORRUPT,
                                "records that could not be read", "offset", offset);
    }
}

static gboolean parse(Input *input, Source *source, G_GNUC_UNUSED const ParseOptions *options,
                      GError **error) {
    Fields head = {input_peek(input, MAGIC.size + sizeof(guint16))};
    fields_take(&head, MAGIC.size);
    guint version = fields_u16(&head);
    if (version != 1)
        return FAIL(error, ERROR_UNSUPPORTED, "version %u, at offset 10, is not read", version);
    FileCopy copy = file_copy_make(input, source->store->scratch);
    g_autoptr(GHashTable) files = g_hash_table_new_full(NULL, NULL, NULL, file_free);
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(StackFrameId));
    Reader reader = {profiling_start(source), source->store->names, files, events, frames};

    gint64 cut = read_records(&reader, &copy, read_definition);
    if (!events->len) {
        int event = profile_event(reader.profile, TEXT("samples"));
        g_array_append_val(events, event);
    }
    read_records(&reader, &copy, read_event);
    if (cut && !profile_sample_count(reader.profile))
        return FAIL(error, ERROR_CUT_SHORT,
                    "the trace breaks off at offset %" G_GINT64_FORMAT ", before any sample", cut);
    if (cut)
        source_add_issue(source, ISSUE_TRUNCATED,
                         "the trace breaks off at offset %" G_GINT64_FORMAT
                         ", so names of functions and threads can be missing",
                         cut);
    return scratch_check(copy.scratch, error) &&
           profiling_finish(reader.profile, reader.lost, error);
}

static Probe probe(Text start) {
    return text_take(&start, MAGIC) && start.size >= 2 && !start.at[1] ? PROBE_CERTAIN : PROBE_NO;
}

const Format simpleperf_trace_format = {
    .name = "simpleperf_trace",
    .description = "simpleperf's protobuf trace, as Android Studio saves it",
    .probe = probe,
    .parse = parse,
};
