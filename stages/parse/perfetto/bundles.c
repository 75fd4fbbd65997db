/* FtraceEventBundle: one CPU's events, in order, with the scheduler's in compact form. */
#include "stages/parse/perfetto/ftrace_ids.h"
#include "stages/parse/perfetto/reader.h"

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

enum {
    SWITCH_TIMESTAMP = 1,
    SWITCH_PREV_STATE = 2,
    SWITCH_NEXT_PID = 3,
    SWITCH_NEXT_PRIO = 4,
    INTERN_TABLE = 5,
    SWITCH_NEXT_COMM = 6,
    WAKING_TIMESTAMP = 7,
    WAKING_PID = 8,
    WAKING_COMM = 11,
};

/* One offset serves the whole trace, so that events keep their order and their distances. */
static void choose_clock(PerfettoReader *reader, const ProtoFlat *bundle) {
    enum { MONOTONIC_RAW = 4 };
    reader->has_ftrace_clock = TRUE;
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
        reader->ftrace_to_boot_ns = boot_ns - ftrace_ns;
        return;
    }
    reader->source->clock = SOURCE_CLOCK_OWN;
    source_add_issue(reader->source, ISSUE_UNALIGNED_CLOCK,
                     "the kernel's events are not on the boot clock, and nothing ties the two");
}

static void follow_cpu(PerfettoReader *reader, int cpu, const ProtoFlat *bundle) {
    PerfettoCpu *state = &reader->cpus[cpu];
    int link = proto_has(bundle, PREVIOUS_BUNDLE_END_TIMESTAMP) ? PREVIOUS_BUNDLE_END_TIMESTAMP
                                                                : LAST_READ_EVENT_TIMESTAMP;
    gint64 previous_end_ns = bundle->ints[link];
    gboolean linked = previous_end_ns && perfetto_ftrace_time(reader, &previous_end_ns);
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

/* Reads the next of a column's timestamps, which are deltas. */
static gboolean next_time(const PerfettoReader *reader, Proto *column, guint64 *sum,
                          gint64 *ts_ns) {
    guint64 delta = 0;
    if (!proto_varint(column, &delta))
        return FALSE;
    *sum += delta;
    *ts_ns = (gint64)*sum;
    return perfetto_ftrace_time(reader, ts_ns) || proto_break(column);
}

/* A column that is absent as a whole reads as zeros. */
static gboolean next_optional(Proto *column, Text whole, guint64 *value) {
    *value = 0;
    return !whole.size || proto_varint(column, value);
}

static Text comm_at(const PerfettoReader *reader, Text column, guint64 index) {
    return column.size && index < reader->comms->len ? g_array_index(reader->comms, Text, index)
                                                     : TEXT("");
}

static gboolean compact_switches(PerfettoReader *reader, int cpu, const Text *columns) {
    Proto times = proto_open(columns[SWITCH_TIMESTAMP]);
    Proto states = proto_open(columns[SWITCH_PREV_STATE]);
    Proto tids = proto_open(columns[SWITCH_NEXT_PID]);
    Proto priorities = proto_open(columns[SWITCH_NEXT_PRIO]);
    Proto comms = proto_open(columns[SWITCH_NEXT_COMM]);
    EventTally *tally = perfetto_tally(reader, FTRACE_SCHED_SWITCH);
    guint64 sum = 0;
    gint64 ts_ns = 0;
    while (next_time(reader, &times, &sum, &ts_ns)) {
        guint64 state = 0;
        guint64 tid = 0;
        guint64 priority = 0;
        guint64 comm = 0;
        if (!proto_varint(&tids, &tid) ||
            !next_optional(&states, columns[SWITCH_PREV_STATE], &state) ||
            !next_optional(&priorities, columns[SWITCH_NEXT_PRIO], &priority) ||
            !next_optional(&comms, columns[SWITCH_NEXT_COMM], &comm))
            return FALSE;
        kernel_event(reader->kernel, tally, cpu, ts_ns);
        kernel_switch(reader->kernel, cpu, ts_ns,
                      end_state_from_number(reader->source, (gint64)state), (gint32)tid,
                      comm_at(reader, columns[SWITCH_NEXT_COMM], comm), (gint32)priority);
    }
    return !times.broken && tids.at == tids.end;
}

static gboolean compact_wakings(PerfettoReader *reader, int cpu, const Text *columns) {
    Proto times = proto_open(columns[WAKING_TIMESTAMP]);
    Proto tids = proto_open(columns[WAKING_PID]);
    Proto comms = proto_open(columns[WAKING_COMM]);
    EventTally *tally = perfetto_tally(reader, FTRACE_SCHED_WAKING);
    guint64 sum = 0;
    gint64 ts_ns = 0;
    while (next_time(reader, &times, &sum, &ts_ns)) {
        guint64 tid = 0;
        guint64 comm = 0;
        kernel_event(reader->kernel, tally, cpu, ts_ns);
        if (proto_varint(&tids, &tid) && proto_varint(&comms, &comm))
            kernel_task_name(reader->kernel, ts_ns, (gint32)tid,
                             comm_at(reader, columns[WAKING_COMM], comm));
    }
    return !times.broken;
}

/* A writer may split a column, or not pack it; this joins the pieces into packed form. */
static GString *join_column(Text message, guint32 number) {
    GString *packed = g_string_new(NULL);
    ProtoField field;
    for (Proto proto = proto_open(message); proto_next(&proto, &field);) {
        if (field.number != number)
            continue;
        g_string_append_len(packed, field.bytes.at, (gssize)field.bytes.size);
        for (gboolean more = field.type == WIRE_VARINT; more; field.value >>= 7) {
            more = field.value > 0x7f;
            g_string_append_c(packed, (char)((field.value & 0x7f) | (more ? 0x80 : 0)));
        }
    }
    return packed;
}

static gboolean compact_sched(PerfettoReader *reader, int cpu, Text message) {
    Text columns[WAKING_COMM + 1];
    GString *joined[WAKING_COMM + 1] = {NULL};
    for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
        columns[i] = TEXT("");
    g_array_set_size(reader->comms, 0);
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field)) {
        guint32 number = field.number;
        if (number == INTERN_TABLE) {
            g_array_append_val(reader->comms, field.bytes);
        } else if (number > WAKING_COMM || joined[number]) {
            continue;
        } else if (field.type == WIRE_BYTES && !columns[number].size) {
            columns[number] = field.bytes;
        } else {
            joined[number] = join_column(message, number);
            columns[number] = (Text){joined[number]->str, joined[number]->len};
        }
    }
    gboolean whole = !proto.broken && compact_switches(reader, cpu, columns) &&
                     compact_wakings(reader, cpu, columns);
    for (guint i = 0; i < G_N_ELEMENTS(joined); i++)
        if (joined[i])
            g_string_free(joined[i], TRUE);
    return whole;
}

static gboolean read_contents(PerfettoReader *reader, int cpu, Text message) {
    gboolean whole = TRUE;
    ProtoField field;
    for (Proto proto = proto_open(message); proto_next(&proto, &field);) {
        if (field.number == EVENT)
            whole &= perfetto_ftrace_event(reader, cpu, field.bytes);
        else if (field.number == COMPACT_SCHED)
            whole &= compact_sched(reader, cpu, field.bytes);
        else if (field.number == EVENT_DESCRIPTOR)
            whole &= perfetto_describe_event(reader, field.bytes);
        else if (field.number == PAGE_ERROR)
            perfetto_count_damage(reader, ISSUE_DATA_LOSS,
                                  "kernel buffer pages that the recorder could not read");
    }
    return whole;
}

gboolean perfetto_bundle(PerfettoReader *reader, Text message) {
    ProtoFlat bundle;
    gboolean framed = proto_flatten(message, PREVIOUS_BUNDLE_END_TIMESTAMP, &bundle);
    if (!perfetto_admit_cpu(reader, bundle.ints[CPU]))
        return TRUE;
    int cpu = (int)bundle.ints[CPU];
    gboolean has_events = proto_has(&bundle, EVENT) || proto_has(&bundle, COMPACT_SCHED);
    if (has_events && !reader->has_ftrace_clock)
        choose_clock(reader, &bundle);
    if (has_events || proto_has(&bundle, CPU))
        follow_cpu(reader, cpu, &bundle);
    gboolean whole = read_contents(reader, cpu, message) && framed;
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
