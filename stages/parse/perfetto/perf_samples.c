/* The stack samples of traced_perf, the data source linux.perf. */
#include "stages/parse/perfetto/callstacks.h"
#include "stages/parse/perfetto/reader.h"
#include "stages/parse/samples/profiling.h"
#include "stages/store/model/unread.h"

enum { PERF_SAMPLE = 66, PERF_SAMPLE_DEFAULTS = 12 };

typedef struct {
    guint64 lost_records;
    gint64 out_of_scope;
    gint64 with_followers;
} Tally;

/* By PerfEvents.Counter. */
static const char *const counters[] = {
    "samples",
    "cpu-clock",
    "page-faults",
    "task-clock",
    "context-switches",
    "cpu-migrations",
    "minor-faults",
    "major-faults",
    "alignment-faults",
    "emulation-faults",
    "cpu-cycles",
    "instructions",
    "cache-references",
    "cache-misses",
    "branch-instructions",
    "branch-misses",
    "bus-cycles",
    "stalled-cycles-frontend",
    "stalled-cycles-backend",
    "ref-cycles",
    "dummy",
};

enum { PERIOD = 1, FREQUENCY = 2, TRACEPOINT = 3, COUNTER = 4, RAW_EVENT = 5, NAME = 10 };

static char *name_event(const ProtoFlat *timebase) {
    ProtoFlat inner;
    if (timebase->texts[NAME].size)
        return text_to_utf8(timebase->texts[NAME]);
    if (proto_flatten(timebase->texts[TRACEPOINT], 1, &inner) && inner.texts[1].size)
        return text_to_utf8(inner.texts[1]);
    if (proto_has(timebase, RAW_EVENT) && proto_flatten(timebase->texts[RAW_EVENT], 2, &inner))
        return g_strdup_printf("raw-%u-0x%" G_GINT64_MODIFIER "x", (guint)inner.ints[1],
                               (guint64)inner.ints[2]);
    guint64 counter = (guint64)timebase->ints[COUNTER];
    return g_strdup(counters[counter < G_N_ELEMENTS(counters) ? counter : 0]);
}

/* A sample has no period of its own, and its CPU's running count takes in other processes. So it
 * weighs the configured period, where that is known, and else 1. */
static void read_timebase(const PerfettoSequence *sequence, Profile *profile, StackSample *sample) {
    enum { TIMEBASE = 1, CPU_CLOCK = 1, TASK_CLOCK = 3 };
    ProtoFlat defaults;
    ProtoFlat timebase;
    proto_flatten(perfetto_default(sequence, PERF_SAMPLE_DEFAULTS), TIMEBASE, &defaults);
    proto_flatten(defaults.texts[TIMEBASE], NAME, &timebase);
    g_autofree char *name = name_event(&timebase);
    sample->event = profiling_event(profile, text_of(name), FALSE);
    gboolean is_clock = timebase.ints[COUNTER] == CPU_CLOCK || timebase.ints[COUNTER] == TASK_CLOCK;
    gint64 period = is_clock && timebase.ints[FREQUENCY] > 0 ? NS_PER_S / timebase.ints[FREQUENCY]
                                                             : timebase.ints[PERIOD];
    sample->weight = MAX(period, 1);
    if (sample->event >= 0)
        profile_event_at(profile, sample->event)->in_ns = is_clock && period > 0;
}

typedef struct {
    ProtoFlat fields; /* the first four */
    guint64 lost_records;
    guint64 skip_reason;
    gboolean is_skipped;
    gboolean has_followers;
    gboolean is_notice;
    Text notice;
} Packet;

enum { CPU = 1, PID = 2, TID = 3, CALLSTACK = 4 };

static gboolean read_fields(Text message, Packet *packet) {
    enum { FOLLOWER_COUNTS = 7, RECORDS_LOST = 17, SKIP_REASON = 18, PRODUCER_EVENT = 19 };
    ProtoField field;
    for (Proto proto = proto_open(message); proto_next(&proto, &field);) {
        packet->has_followers |= field.number == FOLLOWER_COUNTS;
        if (field.number == RECORDS_LOST) {
            packet->lost_records = field.value;
        } else if (field.number == SKIP_REASON) {
            packet->is_skipped = TRUE;
            packet->skip_reason = field.value;
        } else if (field.number == PRODUCER_EVENT) {
            packet->is_notice = TRUE;
            packet->notice = field.bytes;
        }
    }
    return proto_flatten(message, CALLSTACK, &packet->fields);
}

static void add_sample(PerfettoReader *reader, gint64 ts_ns, const Packet *packet) {
    const ProtoFlat *fields = &packet->fields;
    Profile *profile = source_profile(reader->source);
    StackSample sample = {ts_ns,
                          .cpu = proto_has(fields, CPU) ? (gint32)fields->ints[CPU] : CPU_UNKNOWN};
    read_timebase(reader->sequence, profile, &sample);
    if (sample.event < 0)
        return;
    gboolean lost_stack = proto_has(fields, CALLSTACK) &&
                          !perfetto_callstack(reader->sequence, profile,
                                              (guint64)fields->ints[CALLSTACK], &sample.stack);
    if (lost_stack)
        perfetto_count_damage(reader, ISSUE_DATA_LOSS, "samples whose stack is not in the trace");
    profile->skipped_stacks += lost_stack || packet->is_skipped;
    Task *task = source_task(reader->source, (gint32)fields->ints[TID]);
    if (fields->ints[PID])
        task_saw_process(reader->source, task, ts_ns, (gint32)fields->ints[PID]);
    profile_add_sample(profile, task, sample);
}

static gboolean read_packet(PerfettoReader *reader, gint64 ts_ns, Text message) {
    enum { SKIP_NOT_IN_SCOPE = 4, STOP_REASON = 1, STOP_GUARDRAIL = 1 };
    Tally *tally = perfetto_state(reader, PERF_SAMPLE);
    Packet packet = {.notice = TEXT("")};
    ProtoFlat notice;
    if (!read_fields(message, &packet) || !proto_flatten(packet.notice, STOP_REASON, &notice))
        return FALSE;
    tally->lost_records += packet.lost_records;
    tally->with_followers += packet.has_followers;
    if (notice.ints[STOP_REASON] == STOP_GUARDRAIL)
        perfetto_count_damage(reader, ISSUE_DATA_LOSS,
                              "reports that the stack sampler stopped at its memory limit; raise "
                              "max_daemon_memory_kb");
    if (packet.skip_reason == SKIP_NOT_IN_SCOPE)
        tally->out_of_scope++;
    else if (!packet.lost_records && !packet.is_notice)
        add_sample(reader, ts_ns, &packet);
    return TRUE;
}

static gpointer open_tally(G_GNUC_UNUSED PerfettoReader *reader) {
    return g_new0(Tally, 1);
}

static void close_tally(PerfettoReader *reader, gpointer state) {
    g_autofree Tally *tally = state;
    Source *source = reader->source;
    if (tally->lost_records)
        source_add_issue(source, ISSUE_DATA_LOSS,
                         "the stack sampler lost %" G_GUINT64_FORMAT
                         " records: lower its frequency, or raise ring_buffer_pages",
                         tally->lost_records);
    if (tally->out_of_scope)
        source_count_unread(source, TEXT("perf_sample.out_of_scope"), tally->out_of_scope);
    if (tally->with_followers)
        source_count_unread(source, TEXT("perf_sample.follower_counts"), tally->with_followers);
    if (source->profile && source->profile->skipped_stacks) {
        g_autofree char *count =
            g_strdup_printf("%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT,
                            source->profile->skipped_stacks, profile_sample_count(source->profile));
        source_set_info(source, "Samples that were not unwound", text_of(count));
    }
}

const PacketHandler perf_sample_handler = {
    .field = PERF_SAMPLE,
    .interned = INTERNED_FOR_CALLSTACKS,
    .read_timed = read_packet,
    .open = open_tally,
    .close = close_tally,
};
