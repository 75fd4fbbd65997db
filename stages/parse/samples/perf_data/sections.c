/* The parts of perf.data around its records: the header, the events and the feature sections. */
#include "stages/parse/samples/perf_data/recording.h"

enum { HEADER_BYTES = 104, PIPE_HEADER_BYTES = 16, FEATURE_WORDS = 4, MAX_EVENT_IDS = 1 << 20 };
enum {
    FEATURE_BUILD_ID = 2,
    FEATURE_OS_RELEASE = 4,
    FEATURE_ARCH = 6,
    FEATURE_CMDLINE = 11,
    FEATURE_EVENT_DESC = 12,
    FEATURE_FILE = 128, /* this and the next two are simpleperf's own */
    FEATURE_META_INFO = 129,
    FEATURE_FILE2 = 132,
    FEATURE_HIPERF_SYMBOLS = 192,
    FEATURE_HIPERF_OFF_CPU = 195,
    FEATURE_HIPERF_STACKS = 197,
};

typedef struct {
    guint64 offset;
    guint64 size;
} Section;

static Section take_section(Fields *fields) {
    guint64 offset = fields_u64(fields);
    return (Section){offset, fields_u64(fields)};
}

static Input *open_section(const PerfFile *recording, Section section) {
    return file_copy_open(&recording->file, section.offset, section.size);
}

static void read_ids(PerfFile *recording, Section section) {
    g_autoptr(Input) input = open_section(recording, section);
    Fields ids = {input_peek(input, section.size)};
    while (ids.rest.size >= sizeof(guint64))
        g_hash_table_replace(recording->attr_of, GSIZE_TO_POINTER(fields_u64(&ids)),
                             GUINT_TO_POINTER(recording->attrs->len));
}

static Attr read_attr(Text bytes) {
    Fields fields = {bytes};
    Attr attr = {.type = fields_u32(&fields)};
    fields_u32(&fields);
    attr.config = fields_u64(&fields);
    attr.period = fields_u64(&fields);
    attr.sample_type = fields_u64(&fields);
    attr.read_format = fields_u64(&fields);
    attr.flags = fields_u64(&fields);
    if (attr.flags & ATTR_FREQUENCY)
        attr.period = 1;
    return attr;
}

static gboolean read_attrs(PerfFile *recording, Section section, guint64 entry_size,
                           GError **error) {
    enum { SMALLEST = 64 + sizeof(Section), LARGEST = 4096 };
    if (entry_size < SMALLEST || entry_size > LARGEST || section.size < entry_size)
        return FAIL(error, ERROR_CORRUPT, "the header lists no events, at offset 16");
    if (section.size / entry_size > MAX_PROFILE_EVENTS)
        return FAIL(error, ERROR_UNSUPPORTED, "the header lists over %d events, at offset 24",
                    MAX_PROFILE_EVENTS);
    if (!file_copy_holds(&recording->file, section.offset, section.size))
        return FAIL(error, ERROR_CUT_SHORT,
                    "the file ends at offset %" G_GUINT64_FORMAT ", before its list of events",
                    recording->file.size);
    g_autoptr(Input) input = open_section(recording, section);
    guint64 ids_left = MAX_EVENT_IDS;
    for (Fields list = {input_peek(input, section.size)}; list.rest.size >= entry_size;) {
        Attr attr = read_attr(fields_take(&list, entry_size - sizeof(Section)));
        Section ids = take_section(&list);
        if (ids.size / sizeof(guint64) > ids_left)
            return FAIL(error, ERROR_UNSUPPORTED,
                        "the events at offset %" G_GUINT64_FORMAT " have over %d ids",
                        section.offset, MAX_EVENT_IDS);
        ids_left -= ids.size / sizeof(guint64);
        read_ids(recording, ids);
        g_array_append_val(recording->attrs, attr);
    }
    return scratch_check(recording->file.scratch, error);
}

static Text take_padded_string(Fields *fields) {
    Text padded = fields_take(fields, fields_u32(fields));
    return text_take_until(&padded, '\0');
}

static void read_cmdline(PerfFile *recording, Fields *fields) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint32 count = fields_u32(fields); count && !fields->broken; count--) {
        Text word = take_padded_string(fields);
        g_string_append_c(g_string_append_len(line, word.at, (gssize)word.size), ' ');
    }
    profiling_note(recording->source, TEXT("cmdline"), (Text){line->str, line->len});
}

static void read_event_desc(PerfFile *recording, Fields *fields) {
    guint32 count = fields_u32(fields);
    guint32 attr_size = fields_u32(fields);
    for (guint i = 0; i < MIN(count, recording->attrs->len); i++) {
        fields_take(fields, attr_size);
        guint64 ids = fields_u32(fields);
        Text name = take_padded_string(fields);
        fields_take(fields, ids * sizeof(guint64));
        if (!fields->broken)
            recording_attr(recording, i)->name = g_strndup(name.at, name.size);
    }
}

static void read_record_stat(PerfFile *recording, Text list) {
    while (list.size) {
        Text value = text_take_until(&list, ',');
        Text key = text_take_until(&value, '=');
        gint64 count = 0;
        if ((text_equal(key, TEXT("kernelspace_lost_records")) ||
             text_equal(key, TEXT("userspace_lost_samples"))) &&
            text_to_int(value, &count) && count > 0)
            recording->lost_in_summary += (guint64)count;
    }
}

static void read_meta_info(PerfFile *recording, Fields *fields) {
    while (fields->rest.size) {
        Text key = fields_string(fields);
        Text value = fields_string(fields);
        if (text_equal(key, TEXT("event_type_info")))
            recording_name_events(recording, value);
        else if (text_equal(key, TEXT("trace_offcpu")))
            recording->traces_off_cpu = text_equal(value, TEXT("true"));
        else if (text_equal(key, TEXT("record_stat")))
            read_record_stat(recording, value);
        else if (text_equal(key, TEXT("clockid")) && text_equal(value, TEXT("boottime")))
            recording->source->clock = SOURCE_CLOCK_BOOT;
        else
            profiling_note(recording->source, key, value);
    }
}

static gboolean read_files(PerfFile *recording, Input *input, gboolean (*read)(Symbols *, Text)) {
    Text entry;
    while (input_peek(input, 1).size)
        if (!input_take_sized(input, &entry) || !read(recording->symbols, entry))
            return FALSE;
    return TRUE;
}

static gboolean read_hiperf_feature(PerfFile *recording, int feature, Input *input, guint64 size) {
    recording->traces_off_cpu |= feature == FEATURE_HIPERF_OFF_CPU;
    if (feature != FEATURE_HIPERF_SYMBOLS && feature != FEATURE_HIPERF_STACKS)
        return TRUE;
    Text bytes = input_peek(input, MIN(size, MAX_RECORD_BYTES));
    if (feature == FEATURE_HIPERF_SYMBOLS)
        return hiperf_read_symbols(recording->symbols, recording->source->store->names, bytes);
    recording->shared_stacks = hiperf_stacks_new();
    return hiperf_read_stacks(recording->shared_stacks, bytes);
}

static gboolean read_feature(PerfFile *recording, int feature, Section section) {
    g_autoptr(Input) input = open_section(recording, section);
    if (feature >= FEATURE_HIPERF_SYMBOLS)
        return read_hiperf_feature(recording, feature, input, section.size);
    if (feature == FEATURE_FILE || feature == FEATURE_FILE2)
        return read_files(recording, input,
                          feature == FEATURE_FILE ? symbols_read_file : symbols_read_file2);
    if (feature > FEATURE_EVENT_DESC && feature != FEATURE_META_INFO)
        return TRUE;
    Fields fields = {input_peek(input, MIN(section.size, MAX_RECORD_BYTES))};
    if (feature == FEATURE_BUILD_ID)
        return symbols_read_build_ids(recording->symbols, fields.rest);
    if (feature == FEATURE_OS_RELEASE || feature == FEATURE_ARCH)
        profiling_note(recording->source,
                       feature == FEATURE_ARCH ? TEXT("arch") : TEXT("os release"),
                       take_padded_string(&fields));
    else if (feature == FEATURE_CMDLINE && recording->from_hiperf)
        profiling_note(recording->source, TEXT("cmdline"), take_padded_string(&fields));
    else if (feature == FEATURE_CMDLINE)
        read_cmdline(recording, &fields);
    else if (feature == FEATURE_EVENT_DESC)
        read_event_desc(recording, &fields);
    else if (feature == FEATURE_META_INFO)
        read_meta_info(recording, &fields);
    return !fields.broken;
}

/* FALSE when the file ends before they do. */
static gboolean read_features(PerfFile *recording, const guint64 *present) {
    enum { FEATURES = FEATURE_WORDS * 64 };
    Section index = {recording->data_offset + recording->data_size, FEATURES * sizeof(Section)};
    g_autoptr(Input) input = open_section(recording, index);
    Fields list = {input_peek(input, index.size)};
    gboolean whole = TRUE;
    for (int feature = 0; feature < FEATURES; feature++) {
        if (!(present[feature / 64] >> feature % 64 & 1))
            continue;
        Section section = take_section(&list);
        gboolean held =
            !list.broken && file_copy_holds(&recording->file, section.offset, section.size);
        if (!read_feature(recording, feature, section) && held)
            source_count_damage(recording->source, ISSUE_CORRUPT, "sections that could not be read",
                                "offset", (gint64)section.offset);
        whole &= held;
    }
    return whole;
}

gboolean recording_read_sections(PerfFile *recording, GError **error) {
    const FileCopy *file = &recording->file;
    g_autoptr(Input) input = file_copy_open(file, 0, HEADER_BYTES);
    Fields header = {input_peek(input, HEADER_BYTES)};
    fields_u64(&header);
    if (fields_u64(&header) == PIPE_HEADER_BYTES)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "perf's pipe format, at offset 8, is not read: record to a file, or pass it "
                    "through `perf script -i -`");
    guint64 attr_size = fields_u64(&header);
    Section attrs = take_section(&header);
    Section data = take_section(&header);
    take_section(&header);
    guint64 features[FEATURE_WORDS];
    for (int i = 0; i < FEATURE_WORDS; i++)
        features[i] = fields_u64(&header);
    if (header.broken)
        return FAIL(error, ERROR_CUT_SHORT,
                    "the file ends at offset %" G_GUINT64_FORMAT ", in its header", file->size);
    if (!read_attrs(recording, attrs, attr_size, error))
        return FALSE;
    recording->from_simpleperf = features[FEATURE_FILE / 64] != 0;
    recording->from_hiperf = features[FEATURE_HIPERF_SYMBOLS / 64] != 0;

    /* A recorder that was killed leaves the size of its data at 0. */
    gboolean has_data = data.size && file_copy_holds(file, data.offset, data.size);
    recording->data_offset = MIN(data.offset, file->size);
    recording->data_size = has_data ? data.size : file->size - recording->data_offset;
    recording->data_is_cut = !has_data;
    if (!has_data || !read_features(recording, features))
        source_add_issue(recording->source, ISSUE_TRUNCATED,
                         "the recording breaks off at offset %" G_GUINT64_FORMAT
                         ", so samples and the names of functions can be missing",
                         file->size);
    return TRUE;
}
