/* CompactSched: a bundle's switches and wakings, as a column for each field. */
#include "stages/parse/perfetto/ftrace_bundle.h"

enum {
    SWITCH_TIMESTAMP = 1,
    SWITCH_PREV_STATE = 2,
    SWITCH_NEXT_PID = 3,
    SWITCH_NEXT_PRIO = 4,
    INTERN_TABLE = 5,
    SWITCH_NEXT_COMM = 6,
    WAKING_TIMESTAMP = 7,
    WAKING_PID = 8,
    WAKING_TARGET_CPU = 9,
    WAKING_PRIO = 10,
    WAKING_COMM = 11,
    WAKING_FLAGS = 12,
    COLUMNS
};

/* Reads the next of a column's timestamps, which are deltas. */
static inline gboolean next_time(const BundleReader *bundle, Proto *column, guint64 *sum,
                                 gint64 *ts_ns) {
    guint64 delta = 0;
    if (!proto_varint(column, &delta))
        return FALSE;
    *sum += delta;
    *ts_ns = (gint64)*sum;
    return bundle_time(bundle, ts_ns) || proto_break(column);
}

/* A column that is absent as a whole reads as zeros. */
static inline gboolean next_optional(Proto *column, Text whole, guint64 *value) {
    *value = 0;
    return !whole.size || proto_varint(column, value);
}

static inline gboolean next_comm(const BundleReader *bundle, Proto *column, Text whole,
                                 Text *comm) {
    guint64 index = 0;
    *comm = TEXT("");
    if (!whole.size)
        return TRUE;
    if (!proto_varint(column, &index) || index >= bundle->comms->len)
        return FALSE;
    *comm = g_array_index(bundle->comms, Text, index);
    return TRUE;
}

static gboolean is_spent(const Proto *column) {
    return column->at == column->end && !column->broken;
}

static gboolean read_switches(const BundleReader *bundle, const Text *columns) {
    Proto times = proto_open(columns[SWITCH_TIMESTAMP]);
    Proto states = proto_open(columns[SWITCH_PREV_STATE]);
    Proto tids = proto_open(columns[SWITCH_NEXT_PID]);
    Proto priorities = proto_open(columns[SWITCH_NEXT_PRIO]);
    Proto comms = proto_open(columns[SWITCH_NEXT_COMM]);
    KernelTrace *kernel = bundle->reader->kernel;
    FtraceKind *kind = ftrace_kind(bundle->kinds, FTRACE_SCHED_SWITCH);
    guint64 sum = 0;
    gint64 ts_ns = 0;
    while (next_time(bundle, &times, &sum, &ts_ns)) {
        guint64 state = 0;
        guint64 tid = 0;
        guint64 priority = 0;
        Text comm;
        if (!proto_varint(&tids, &tid) ||
            !next_optional(&states, columns[SWITCH_PREV_STATE], &state) ||
            !next_optional(&priorities, columns[SWITCH_NEXT_PRIO], &priority) ||
            !next_comm(bundle, &comms, columns[SWITCH_NEXT_COMM], &comm))
            return FALSE;
        if (bundle_admit(bundle, kind, ts_ns))
            kernel_switch(kernel, bundle->cpu, ts_ns,
                          end_state_from_number(kernel->source, (gint64)state), (gint32)tid, comm,
                          (gint32)priority);
    }
    return is_spent(&times) && is_spent(&tids) && is_spent(&states) && is_spent(&priorities) &&
           is_spent(&comms);
}

/* Whether a column that is not read is absent, or has `count` values. */
static gboolean has_length(Text column, size_t count) {
    size_t ends = 0;
    for (size_t i = 0; i < column.size; i++)
        ends += (guint8)column.at[i] < 0x80;
    return !column.size || ends == count;
}

static gboolean read_wakings(const BundleReader *bundle, const Text *columns) {
    Proto times = proto_open(columns[WAKING_TIMESTAMP]);
    Proto tids = proto_open(columns[WAKING_PID]);
    Proto comms = proto_open(columns[WAKING_COMM]);
    Proto all_flags = proto_open(columns[WAKING_FLAGS]);
    KernelTrace *kernel = bundle->reader->kernel;
    FtraceKind *kind = ftrace_kind(bundle->kinds, FTRACE_SCHED_WAKING);
    guint64 sum = 0;
    gint64 ts_ns = 0;
    size_t count = 0;
    for (; next_time(bundle, &times, &sum, &ts_ns); count++) {
        guint64 tid = 0;
        guint64 flags = 0;
        Text comm;
        if (!proto_varint(&tids, &tid) || !next_comm(bundle, &comms, columns[WAKING_COMM], &comm) ||
            !next_optional(&all_flags, columns[WAKING_FLAGS], &flags))
            return FALSE;
        const Task *task = bundle_admit(bundle, kind, ts_ns)
                               ? kernel_task_name(kernel, ts_ns, (gint32)tid, comm)
                               : NULL;
        if (task)
            cpu_timeline_wake(kernel_timeline(kernel, bundle->cpu), ts_ns, WAKEUP_BEGUN, task,
                              WAKER_RUNNING,
                              columns[WAKING_FLAGS].size ? kernel_context(flags) : CONTEXT_UNKNOWN);
    }
    return is_spent(&times) && is_spent(&tids) && is_spent(&comms) && is_spent(&all_flags) &&
           has_length(columns[WAKING_TARGET_CPU], count) && has_length(columns[WAKING_PRIO], count);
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

gboolean bundle_read_compact(const BundleReader *bundle, Text message) {
    Text columns[COLUMNS];
    GString *joined[COLUMNS] = {NULL};
    for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
        columns[i] = TEXT("");
    g_array_set_size(bundle->comms, 0);
    gboolean named = TRUE;
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field)) {
        guint32 number = field.number;
        if (number == INTERN_TABLE) {
            g_array_append_val(bundle->comms, field.bytes);
            named &= !memchr(field.bytes.at, '\0', field.bytes.size);
        } else if (number >= COLUMNS || joined[number]) {
            continue;
        } else if (field.type == WIRE_BYTES && !columns[number].size) {
            columns[number] = field.bytes;
        } else {
            joined[number] = join_column(message, number);
            columns[number] = (Text){joined[number]->str, joined[number]->len};
        }
    }
    gboolean whole =
        !proto.broken && named && read_switches(bundle, columns) && read_wakings(bundle, columns);
    for (guint i = 0; i < G_N_ELEMENTS(joined); i++)
        if (joined[i])
            g_string_free(joined[i], TRUE);
    return whole;
}
