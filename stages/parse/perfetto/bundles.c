/* FtraceEventBundle: one CPU's events, in order, with the scheduler's in compact form. */
#include "stages/parse/perfetto/ftrace_bundle.h"
#include "stages/parse/perfetto/packet_fields.h"

/* One offset serves the whole trace, so that events keep their order and their distances. */
static void choose_clock(BundleReader *bundles, const BundleHeader *bundle) {
    enum { MONOTONIC_RAW = 4 };
    PerfettoReader *reader = bundles->reader;
    bundles->has_clock = TRUE;
    gint64 ftrace_ns = bundle->ints[BUNDLE_FTRACE_TIMESTAMP];
    gint64 boot_ns = bundle->ints[BUNDLE_BOOT_TIMESTAMP];
    gboolean tied = boot_ns && time_is_valid(ftrace_ns) && time_is_valid(boot_ns);
    if (!tied) {
        ftrace_ns = boot_ns = 0;
        tied = bundle->ints[BUNDLE_FTRACE_CLOCK] == MONOTONIC_RAW &&
               perfetto_to_boot(reader, CLOCK_ID_MONOTONIC_RAW, &boot_ns);
    }
    if (!bundle->ints[BUNDLE_FTRACE_CLOCK])
        return;
    if (tied && time_is_valid(boot_ns - ftrace_ns)) {
        bundles->to_boot_ns = boot_ns - ftrace_ns;
        return;
    }
    reader->source->clock = SOURCE_CLOCK_OWN;
    source_add_issue(reader->source, ISSUE_UNALIGNED_CLOCK,
                     "the kernel's events are not on the boot clock, and nothing ties the two");
}

static void follow_cpu(const BundleReader *bundles, const BundleHeader *bundle) {
    PerfettoReader *reader = bundles->reader;
    int cpu = bundles->cpu;
    PerfettoCpu *state = &reader->cpus[cpu];
    int link = bundle_has(bundle, BUNDLE_PREVIOUS_END_TIMESTAMP) ? BUNDLE_PREVIOUS_END_TIMESTAMP
                                                                 : BUNDLE_LAST_READ_EVENT_TIMESTAMP;
    gint64 previous_end_ns = bundle->ints[link];
    gboolean linked = previous_end_ns && bundle_time(bundles, &previous_end_ns);
    if (linked && !state->seen)
        reader->source->complete_from_ns = MAX(reader->source->complete_from_ns, previous_end_ns);

    gboolean continues = linked && previous_end_ns <= reader->kernel->cpus[cpu].last_event_ns;
    if (bundle->ints[BUNDLE_LOST_EVENTS])
        perfetto_count_damage(reader, ISSUE_DATA_LOSS, "places where the kernel lost events");
    if (bundle->ints[BUNDLE_LOST_EVENTS] || (state->may_have_lost && !continues))
        kernel_lost_events(reader->kernel, cpu);
    state->seen = TRUE;
    state->may_have_lost = FALSE;
}

static void read_all(BundleItems *items, gpointer bundles) {
    bundle_read_items(bundles, items, 0, items->items.count);
}

static gboolean read_bundle(PerfettoReader *reader, Text message) {
    BundleReader *bundles = perfetto_state(reader, PACKET_FTRACE_EVENTS);
    const DecodedBundle *decoded = reader->bundle;
    gboolean is_decoded = decoded && decoded->message == message.at;
    BundleHeader bundle = is_decoded ? decoded->header : bundle_header(message);
    if (!perfetto_admit_cpu(reader, bundle.ints[BUNDLE_CPU]))
        return TRUE;
    int cpu = (int)bundle.ints[BUNDLE_CPU];
    bundles->cpu = cpu;
    gboolean has_events =
        bundle_has(&bundle, BUNDLE_EVENT) || bundle_has(&bundle, BUNDLE_COMPACT_SCHED);
    if (has_events && !bundles->has_clock)
        choose_clock(bundles, &bundle);
    if (has_events || bundle_has(&bundle, BUNDLE_CPU))
        follow_cpu(bundles, &bundle);
    bundles->is_whole = TRUE;
    if (is_decoded) {
        bundle_read_items(bundles, decoded->items, decoded->first_item, decoded->end_item);
    } else {
        bundle_decode(bundles->decoder, message, &bundles->items);
        bundle_items_spill(&bundles->items);
    }
    if (!bundles->is_whole)
        kernel_lost_events(reader->kernel, cpu);
    reader->latest_ns = MAX(reader->latest_ns, reader->kernel->cpus[cpu].last_event_ns);
    return bundles->is_whole;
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
    *bundles = (BundleReader){reader,
                              ftrace_kinds_new(reader->kernel),
                              bundle_decoder_new(),
                              {.spill = read_all, .spill_data = bundles}};
    return bundles;
}

static void close_bundles(G_GNUC_UNUSED PerfettoReader *reader, gpointer state) {
    BundleReader *bundles = state;
    ftrace_kinds_free(bundles->kinds);
    bundle_decoder_free(bundles->decoder);
    bundle_items_clear(&bundles->items);
    g_free(bundles);
}

const PacketHandler ftrace_events_handler = {
    .field = PACKET_FTRACE_EVENTS,
    .interned = INTERNED_BIT(INTERNED_KERNEL_SYMBOLS),
    .read = read_bundle,
    .open = open_bundles,
    .close = close_bundles,
    .lose = suspect_all_cpus,
};
