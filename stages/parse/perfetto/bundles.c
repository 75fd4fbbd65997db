/* FtraceEventBundle: one CPU's events, in order, with the scheduler's in compact form. */
#include "stages/parse/perfetto/ftrace_bundle.h"

enum { FTRACE_EVENTS = 1 }; /* of TracePacket */

enum {
    CPU = 1,
    EVENT = 2,
    LOST_EVENTS = 3,
    COMPACT_SCHED = 4,
    FTRACE_CLOCK = 5,
    FTRACE_TIMESTAMP = 6,
    BOOT_TIMESTAMP = 7,
    PAGE_ERROR = 8,
    LAST_READ_EVENT_TIMESTAMP = 9,
    PREVIOUS_BUNDLE_END_TIMESTAMP = 10,
    EVENT_DESCRIPTOR = 11,
};

/* One offset serves the whole trace, so that events keep their order and their distances. */
static void choose_clock(BundleReader *bundles, const ProtoFlat *bundle) {
    enum { MONOTONIC_RAW = 4 };
    PerfettoReader *reader = bundles->reader;
    bundles->has_clock = TRUE;
    gint64 ftrace_ns = bundle->ints[FTRACE_TIMESTAMP];
    gint64 boot_ns = bundle->ints[BOOT_TIMESTAMP];
    gboolean tied = boot_ns && time_is_valid(ftrace_ns) && time_is_valid(boot_ns);
    if (!tied) {
        ftrace_ns = boot_ns = 0;
        tied = bundle->ints[FTRACE_CLOCK] == MONOTONIC_RAW &&
               perfetto_to_boot(reader, CLOCK_ID_MONOTONIC_RAW, &boot_ns);
    }
    if (!bundle->ints[FTRACE_CLOCK])
        return;
    if (tied && time_is_valid(boot_ns - ftrace_ns)) {
        bundles->to_boot_ns = boot_ns - ftrace_ns;
        return;
    }
    reader->source->clock = SOURCE_CLOCK_OWN;
    source_add_issue(reader->source, ISSUE_UNALIGNED_CLOCK,
                     "the kernel's events are not on the boot clock, and nothing ties the two");
}

static void follow_cpu(const BundleReader *bundles, const ProtoFlat *bundle) {
    PerfettoReader *reader = bundles->reader;
    int cpu = bundles->cpu;
    PerfettoCpu *state = &reader->cpus[cpu];
    int link = proto_has(bundle, PREVIOUS_BUNDLE_END_TIMESTAMP) ? PREVIOUS_BUNDLE_END_TIMESTAMP
                                                                : LAST_READ_EVENT_TIMESTAMP;
    gint64 previous_end_ns = bundle->ints[link];
    gboolean linked = previous_end_ns && bundle_time(bundles, &previous_end_ns);
    if (linked && !state->seen)
        reader->source->complete_from_ns = MAX(reader->source->complete_from_ns, previous_end_ns);

    gboolean continues = linked && previous_end_ns <= reader->kernel->cpus[cpu].last_event_ns;
    if (bundle->ints[LOST_EVENTS])
        perfetto_count_damage(reader, ISSUE_DATA_LOSS, "places where the kernel lost events");
    if (bundle->ints[LOST_EVENTS] || (state->may_have_lost && !continues))
        kernel_lost_events(reader->kernel, cpu);
    state->seen = TRUE;
    state->may_have_lost = FALSE;
}

static gboolean read_contents(const BundleReader *bundles, Text message) {
    gboolean whole = TRUE;
    ProtoField field;
    for (Proto proto = proto_open(message); proto_next(&proto, &field);) {
        if (field.number == EVENT)
            whole &= bundle_read_event(bundles, field.bytes);
        else if (field.number == COMPACT_SCHED)
            whole &= bundle_read_compact(bundles, field.bytes);
        else if (field.number == EVENT_DESCRIPTOR)
            whole &= ftrace_kinds_describe(bundles->kinds, field.bytes);
        else if (field.number == PAGE_ERROR)
            perfetto_count_damage(bundles->reader, ISSUE_DATA_LOSS,
                                  "kernel buffer pages that the recorder could not read");
    }
    return whole;
}

static gboolean read_bundle(PerfettoReader *reader, Text message) {
    BundleReader *bundles = perfetto_state(reader, FTRACE_EVENTS);
    ProtoFlat bundle;
    gboolean framed = proto_flatten(message, PREVIOUS_BUNDLE_END_TIMESTAMP, &bundle);
    if (!perfetto_admit_cpu(reader, bundle.ints[CPU]))
        return TRUE;
    int cpu = (int)bundle.ints[CPU];
    bundles->cpu = cpu;
    gboolean has_events = proto_has(&bundle, EVENT) || proto_has(&bundle, COMPACT_SCHED);
    if (has_events && !bundles->has_clock)
        choose_clock(bundles, &bundle);
    if (has_events || proto_has(&bundle, CPU))
        follow_cpu(bundles, &bundle);
    gboolean whole = read_contents(bundles, message) && framed;
    if (!whole)
        kernel_lost_events(reader->kernel, cpu);
    reader->latest_ns = MAX(reader->latest_ns, reader->kernel->cpus[cpu].last_event_ns);
    return whole;
}

void perfetto_lose_all_cpus(PerfettoReader *reader) {
    for (int cpu = 0; cpu < MAX_CPUS; cpu++)
        if (reader->cpus[cpu].seen || cpu < reader->source->cpu_count)
            kernel_lost_events(reader->kernel, cpu);
}

static void suspect_all_cpus(PerfettoReader *reader) {
    for (int cpu = 0; cpu < MAX_CPUS; cpu++)
        reader->cpus[cpu].may_have_lost = reader->cpus[cpu].seen;
}

static gpointer open_bundles(PerfettoReader *reader) {
    BundleReader *bundles = g_new(BundleReader, 1);
    *bundles = (BundleReader){reader, ftrace_kinds_new(reader->kernel),
                              g_array_new(FALSE, FALSE, sizeof(Text))};
    return bundles;
}

static void close_bundles(G_GNUC_UNUSED PerfettoReader *reader, gpointer state) {
    BundleReader *bundles = state;
    ftrace_kinds_free(bundles->kinds);
    g_array_unref(bundles->comms);
    g_free(bundles);
}

const PacketHandler ftrace_events_handler = {
    .field = FTRACE_EVENTS,
    .interned = INTERNED_BIT(INTERNED_KERNEL_SYMBOLS),
    .read = read_bundle,
    .open = open_bundles,
    .close = close_bundles,
    .lose = suspect_all_cpus,
};
