/* What each record of perf.data means. */
#include "stages/parse/samples/perf_data/recording.h"
#include "stages/parse/samples/perf_data/unread_records.h"
#include "stages/store/model/unread.h"

enum {
    RECORD_MMAP = 1,
    RECORD_LOST = 2,
    RECORD_COMM = 3,
    RECORD_FORK = 7,
    RECORD_SAMPLE = 9,
    RECORD_MMAP2 = 10,
    RECORD_LOST_SAMPLES = 13,
    RECORD_SWITCH = 14,
    RECORD_SWITCH_CPU_WIDE = 15,
    FIRST_TOOL_RECORD = 64, /* from here on they are not the kernel's, and have no trailer */
    RECORD_OLD_TRACING_DATA = 66,
    RECORD_HIPERF_MERGED_LIBRARIES = 82, /* in Linux perf, the end of the preamble */
    RECORD_KALLSYMS = 32769,
    RECORD_EVENT_IDS = 32774,
    RECORD_TRACING_DATA = 32777,
};

enum {
    HAS_IP = 1 << 0,
    HAS_TID = 1 << 1,
    HAS_TIME = 1 << 2,
    HAS_ADDRESS = 1 << 3,
    HAS_READ = 1 << 4,
    HAS_CHAIN = 1 << 5,
    HAS_ID = 1 << 6,
    HAS_CPU = 1 << 7,
    HAS_PERIOD = 1 << 8,
    HAS_STREAM_ID = 1 << 9,
    HAS_RAW = 1 << 10,
    HAS_BRANCHES = 1 << 11,
    HAS_USER_REGISTERS = 1 << 12,
    HAS_USER_STACK = 1 << 13,
    HAS_IDENTIFIER = 1 << 16,
};

enum { MISC_MODE = 7, MODE_KERNEL = 1, MISC_SWITCH_OUT = 1 << 13, PROT_JIT = 0x4000 };

/* The fields that a sample starts with, and that other records end with. */
typedef struct {
    const Attr *attr;
    guint64 ip;
    gint32 pid;
    gint32 tid;
    gint64 ts_ns;
    gint32 cpu;
} Origin;

static size_t size_of(guint64 fields) {
    return (size_t)__builtin_popcountll(fields) * sizeof(guint64);
}

static guint64 take_if(Fields *fields, guint64 present, guint64 otherwise) {
    return present ? fields_u64(fields) : otherwise;
}

/* All events keep their id at one place, so the first one's layout finds it. */
static const Attr *attr_of(const PerfFile *recording, const PerfRecord *record) {
    guint64 type = recording_attr(recording, 0)->sample_type;
    if (recording->attrs->len == 1 || !(type & (HAS_ID | HAS_IDENTIFIER)))
        return recording_attr(recording, 0);
    gboolean outermost = (type & HAS_IDENTIFIER) != 0;
    size_t before = outermost ? 0 : size_of(type & (HAS_IP | HAS_TID | HAS_TIME | HAS_ADDRESS));
    size_t after = outermost ? 0 : size_of(type & (HAS_STREAM_ID | HAS_CPU));
    Fields fields = {record->body};
    fields_take(&fields, record->type == RECORD_SAMPLE
                             ? before
                             : record->body.size - after - sizeof(guint64));
    gpointer index = g_hash_table_lookup(recording->attr_of, GSIZE_TO_POINTER(fields_u64(&fields)));
    return recording_attr(recording, GPOINTER_TO_UINT(index));
}

static Origin take_origin(Fields *fields, const Attr *attr, guint64 type) {
    Origin origin = {attr};
    take_if(fields, type & HAS_IDENTIFIER, 0);
    origin.ip = take_if(fields, type & HAS_IP, 0);
    guint64 ids = take_if(fields, type & HAS_TID, G_MAXUINT64);
    origin.pid = (gint32)ids;
    origin.tid = (gint32)(ids >> 32);
    origin.ts_ns = (gint64)take_if(fields, type & HAS_TIME, 0);
    fields_take(fields, size_of(type & (HAS_ADDRESS | HAS_ID | HAS_STREAM_ID)));
    origin.cpu = (gint32)take_if(fields, type & HAS_CPU, (guint64)CPU_UNKNOWN);
    return origin;
}

static Origin read_trailer(const PerfFile *recording, const PerfRecord *record) {
    const Attr *attr = attr_of(recording, record);
    guint64 type = attr->flags & ATTR_SAMPLE_ID_ALL ? attr->sample_type : 0;
    type &= HAS_TID | HAS_TIME | HAS_ID | HAS_STREAM_ID | HAS_CPU | HAS_IDENTIFIER;
    Fields fields = {record->body};
    fields_take(&fields, record->body.size - size_of(type));
    Origin origin = take_origin(&fields, attr, type & ~(guint64)HAS_IDENTIFIER);
    if (!time_is_valid(origin.ts_ns))
        origin.ts_ns = 0;
    return origin;
}

gint64 recording_time_of(const PerfFile *recording, const PerfRecord *record) {
    if (record->type != RECORD_SAMPLE)
        return record->type < FIRST_TOOL_RECORD ? read_trailer(recording, record).ts_ns : 0;
    const Attr *attr = attr_of(recording, record);
    return take_origin(&(Fields){record->body}, attr, attr->sample_type).ts_ns;
}

static Text take_array(Fields *fields, guint64 count, size_t element_size) {
    return fields_take(fields, MIN(count, MAX_RECORD_BYTES) * element_size);
}

static void skip_counts(Fields *fields, guint64 format) {
    enum { TIMES = 1 | 2, ID_AND_LOST = 4 | 16, GROUP = 8 };
    guint64 count = take_if(fields, format & GROUP, 1);
    fields_take(fields, size_of(format & TIMES));
    take_array(fields, count, sizeof(guint64) + size_of(format & ID_AND_LOST));
}

/* What follows a sample's raw data. */
static gboolean read_hiperf_tail(PerfFile *recording, Fields *fields, guint64 type,
                                 CallChain *chain) {
    enum { BRANCH_BYTES = 24, SERVERS_BIT = 31 };
    take_array(fields, take_if(fields, type & HAS_BRANCHES, 0), BRANCH_BYTES);
    /* Unwinding takes the registers out. */
    if (take_if(fields, type & HAS_USER_REGISTERS, 0))
        return TRUE;
    chain->servers =
        take_array(fields, take_if(fields, type >> SERVERS_BIT & 1, 0), sizeof(guint64));
    if (take_if(fields, type & HAS_USER_STACK, 0) || chain->addresses.size ||
        fields->rest.size != sizeof(guint64))
        return TRUE;
    return !recording->shared_stacks || hiperf_stack(recording->shared_stacks, chain->pid,
                                                     fields_u64(fields), &chain->addresses);
}

static gboolean read_sample(PerfFile *recording, const PerfRecord *record) {
    enum { MOST_REGISTER_BYTES = 1024 };
    const Attr *attr = attr_of(recording, record);
    guint64 type = attr->sample_type;
    Fields fields = {record->body};
    Origin origin = take_origin(&fields, attr, type);
    gint64 period = (gint64)take_if(&fields, type & HAS_PERIOD, attr->period);
    if (type & HAS_READ)
        skip_counts(&fields, attr->read_format);
    CallChain chain = {origin.pid, origin.ip, (record->misc & MISC_MODE) == MODE_KERNEL,
                       .servers = TEXT("")};
    chain.addresses = take_array(&fields, take_if(&fields, type & HAS_CHAIN, 0), sizeof(guint64));
    if (!recording->events_declared)
        recording_declare_events(recording);
    if (fields.broken || period < 0 || !time_is_valid(origin.ts_ns) || attr->event < 0)
        return FALSE;
    if (type & HAS_RAW)
        fields_take(&fields, fields_u32(&fields));
    if (recording->from_hiperf && !read_hiperf_tail(recording, &fields, type, &chain))
        return FALSE;
    recording->has_raw_stacks |= type & HAS_USER_STACK && fields.rest.size > MOST_REGISTER_BYTES;

    Profile *profile = recording->profile;
    if (profile->untimed)
        origin.ts_ns = profile_sample_count(profile) * NS_PER_MS;
    Task *task = source_task(recording->source, origin.tid);
    if (origin.pid >= 0)
        task_saw_process(recording->source, task, origin.ts_ns, origin.pid);
    if (!origin.tid && !task->newest_name.size)
        task_saw_name(recording->source, task, origin.ts_ns, TEXT("swapper"));
    StackId stack = recording_stack(recording, &chain);
    profile_add_sample(profile, task,
                       (StackSample){origin.ts_ns, period, stack, attr->event, origin.cpu});
    return TRUE;
}

static gboolean read_mapping(PerfFile *recording, const PerfRecord *record) {
    enum { MISC_HAS_BUILD_ID = 1 << 14 };
    Fields fields = {record->body};
    gint32 pid = (gint32)fields_u64(&fields);
    Mapping mapping = {.start = fields_u64(&fields)};
    guint64 size = mapping.mapped_size = fields_u64(&fields);
    mapping.file_offset = mapping.mapped_offset = fields_u64(&fields);
    if (record->type == RECORD_MMAP2) {
        /* Without the flag, these bytes are the file's device and inode. */
        size_t id_size = fields_u32(&fields) & 0xff;
        Text id = fields_take(&fields, MAX_BUILD_ID_BYTES);
        if (record->misc & MISC_HAS_BUILD_ID)
            mapping.build_id = build_id_intern(recording->source->store->names,
                                               (Text){id.at, MIN(id.size, id_size)});
        /* The flag is simpleperf's. hiperf can leave any bits there. */
        mapping.is_jit = fields_u64(&fields) & PROT_JIT && !recording->from_hiperf;
    }
    if (fields.broken || !size)
        return !fields.broken;
    mapping.last = mapping.start + MIN(size - 1, G_MAXUINT64 - mapping.start);
    mapping.dso = symbols_dso(recording->symbols, fields_string(&fields));
    if (!maps_add(recording->maps, (record->misc & MISC_MODE) == MODE_KERNEL ? KERNEL_PID : pid,
                  mapping))
        g_set_error(&recording->failure, SPPIPE_ERROR, ERROR_UNSUPPORTED,
                    "the processes hold over %d mappings, at offset %" G_GINT64_FORMAT,
                    MAX_MAPPINGS, record->offset);
    return TRUE;
}

static gboolean read_comm(PerfFile *recording, const PerfRecord *record) {
    Fields fields = {record->body};
    gint32 tid = (gint32)(fields_u64(&fields) >> 32);
    if (!fields.broken)
        task_saw_name(recording->source, source_task(recording->source, tid),
                      read_trailer(recording, record).ts_ns, fields_string(&fields));
    return !fields.broken;
}

static gboolean read_fork(PerfFile *recording, const PerfRecord *record) {
    Source *source = recording->source;
    Fields fields = {record->body};
    gint32 pid = (gint32)fields_u32(&fields);
    gint32 parent_pid = (gint32)fields_u32(&fields);
    gint32 tid = (gint32)fields_u32(&fields);
    gint32 parent_tid = (gint32)fields_u32(&fields);
    if (fields.broken)
        return FALSE;
    gint64 ts_ns = read_trailer(recording, record).ts_ns;
    Task *child = source_task(source, tid);
    const Task *parent = source_task(source, parent_tid);
    task_saw_birth(child, ts_ns, pid == parent_pid ? parent : NULL);
    task_saw_name(source, child, ts_ns, parent->newest_name);
    if (pid != parent_pid)
        maps_fork(recording->maps, parent_pid, pid);
    return TRUE;
}

static void read_switch(PerfFile *recording, const PerfRecord *record) {
    if (!recording->traces_off_cpu || record->misc & MISC_SWITCH_OUT)
        return;
    Origin origin = read_trailer(recording, record);
    profile_add_resumption(recording->profile, source_task(recording->source, origin.tid),
                           origin.ts_ns);
}

static void read_event_ids(PerfFile *recording, Fields *fields) {
    for (guint64 count = fields_u64(fields); count && !fields->broken; count--) {
        guint64 index = fields_u64(fields);
        guint64 id = fields_u64(fields);
        if (index < recording->attrs->len)
            g_hash_table_replace(recording->attr_of, GSIZE_TO_POINTER(id), GSIZE_TO_POINTER(index));
    }
}

static gboolean read_record(PerfFile *recording, const PerfRecord *record) {
    Fields fields = {record->body};
    switch (record->type) {
    case RECORD_SAMPLE:
        return read_sample(recording, record);
    case RECORD_MMAP:
    case RECORD_MMAP2:
        return read_mapping(recording, record);
    case RECORD_COMM:
        return read_comm(recording, record);
    case RECORD_FORK:
        return read_fork(recording, record);
    case RECORD_SWITCH:
    case RECORD_SWITCH_CPU_WIDE:
        read_switch(recording, record);
        break;
    case RECORD_LOST:
        fields_u64(&fields);
        recording->lost_in_records += fields_u64(&fields);
        break;
    case RECORD_LOST_SAMPLES:
        recording->lost_in_summary += fields_u64(&fields);
        break;
    case RECORD_KALLSYMS:
        symbols_read_kallsyms(recording->symbols, fields_take(&fields, fields_u32(&fields)));
        break;
    case RECORD_OLD_TRACING_DATA:
    case RECORD_TRACING_DATA:
        recording_name_tracepoints(recording, record->body);
        break;
    case RECORD_EVENT_IDS:
        read_event_ids(recording, &fields);
        break;
    case RECORD_HIPERF_MERGED_LIBRARIES:
        if (recording->from_hiperf)
            source_count_unread(recording->source, TEXT("record.smo"), 1);
        break;
    default:
        record_count_unread(recording->source, record->type);
        break;
    }
    return !fields.broken;
}

void recording_apply(PerfFile *recording, const PerfRecord *record) {
    if (!recording->events_declared)
        recording->profile->untimed = !(recording_attr(recording, 0)->sample_type & HAS_TIME);
    if (!recording->failure && !read_record(recording, record))
        source_count_damage(recording->source, ISSUE_CORRUPT, "records that could not be read",
                            "offset", record->offset);
}
