/* CompactSched: a bundle's switches and wakings, as a column for each field. */
#include "stages/parse/perfetto/bundle_items.h"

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

typedef struct {
    Proto proto;
    gboolean is_absent; /* as a whole */
} Column;

/* Reads the next of a column's timestamps, which are deltas. */
G_ALWAYS_INLINE static inline gboolean next_time(Column *column, gint64 *ts_ns) {
    guint64 delta = 0;
    if (!proto_any_varint(&column->proto, &delta))
        return FALSE;
    *ts_ns = (gint64)((guint64)*ts_ns + delta);
    return time_is_valid(*ts_ns) || proto_break(&column->proto);
}

/* A column that is absent reads as zeros. */
G_ALWAYS_INLINE static inline gboolean next_optional(Column *column, guint64 *value) {
    *value = 0;
    return column->is_absent || proto_small_varint(&column->proto, value);
}

G_ALWAYS_INLINE static inline gboolean next_comm(Column *column, const Pile *comms, Text *comm) {
    guint64 index = 0;
    *comm = TEXT("");
    if (column->is_absent)
        return TRUE;
    if (!proto_small_varint(&column->proto, &index) || index >= comms->count)
        return FALSE;
    *comm = *pile_at(comms, Text, index);
    return TRUE;
}

static gboolean is_spent(Column column) {
    return column.proto.at == column.proto.end && !column.proto.broken;
}

static inline BundleItem *add_event(BundleItems *items, BundleItemType type, gint64 ts_ns,
                                    guint64 tid, Text comm) {
    BundleItem *item = bundle_items_add(items, type);
    item->ts_ns = ts_ns;
    item->tid = (gint32)tid;
    bundle_item_set_text(item, comm);
    return item;
}

static gboolean decode_switches(const Column *columns, const Pile *names, BundleItems *items) {
    Column times = columns[SWITCH_TIMESTAMP];
    Column states = columns[SWITCH_PREV_STATE];
    Column tids = columns[SWITCH_NEXT_PID];
    Column priorities = columns[SWITCH_NEXT_PRIO];
    Column comms = columns[SWITCH_NEXT_COMM];
    bundle_items_add(items, ITEM_COLUMNS)->id = FTRACE_SCHED_SWITCH;
    for (gint64 ts_ns = 0; next_time(&times, &ts_ns);) {
        guint64 state = 0;
        guint64 tid = 0;
        guint64 priority = 0;
        Text comm;
        if (!proto_any_varint(&tids.proto, &tid) || !next_optional(&states, &state) ||
            !next_optional(&priorities, &priority) || !next_comm(&comms, names, &comm))
            return FALSE;
        BundleItem *item = add_event(items, ITEM_SWITCH, ts_ns, tid, comm);
        item->previous_state = (gint64)state;
        item->priority = (gint32)priority;
    }
    return is_spent(times) && is_spent(tids) && is_spent(states) && is_spent(priorities) &&
           is_spent(comms);
}

/* Whether a column that is not read is absent, or has `count` values. */
static gboolean has_length(Column column, size_t count) {
    size_t ends = 0;
    for (const guint8 *at = column.proto.at; at != column.proto.end; at++)
        ends += *at < 0x80;
    return column.is_absent || ends == count;
}

static gboolean decode_wakings(const Column *columns, const Pile *names, BundleItems *items) {
    Column times = columns[WAKING_TIMESTAMP];
    Column tids = columns[WAKING_PID];
    Column comms = columns[WAKING_COMM];
    Column all_flags = columns[WAKING_FLAGS];
    bundle_items_add(items, ITEM_COLUMNS)->id = FTRACE_SCHED_WAKING;
    size_t count = 0;
    for (gint64 ts_ns = 0; next_time(&times, &ts_ns); count++) {
        guint64 tid = 0;
        guint64 flags = 0;
        Text comm;
        if (!proto_any_varint(&tids.proto, &tid) || !next_comm(&comms, names, &comm) ||
            !next_optional(&all_flags, &flags))
            return FALSE;
        add_event(items, ITEM_WAKING, ts_ns, tid, comm)->context =
            all_flags.is_absent ? CONTEXT_UNKNOWN : kernel_context(flags);
    }
    return is_spent(times) && is_spent(tids) && is_spent(comms) && is_spent(all_flags) &&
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

gboolean bundle_decode_compact(Text message, Pile *comms, BundleItems *items) {
    Column columns[COLUMNS];
    GString *joined[COLUMNS] = {NULL};
    for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
        columns[i] = (Column){.is_absent = TRUE};
    comms->count = 0;
    gboolean named = TRUE;
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field)) {
        guint32 number = field.number;
        if (number == INTERN_TABLE) {
            *pile_add(comms, Text) = field.bytes;
            named &= !memchr(field.bytes.at, '\0', field.bytes.size);
        } else if (number >= COLUMNS || joined[number]) {
            continue;
        } else if (field.type == WIRE_BYTES && columns[number].is_absent) {
            columns[number] = (Column){proto_open_in(&proto, field.bytes), !field.bytes.size};
        } else {
            joined[number] = join_column(message, number);
            Text packed = {joined[number]->str, joined[number]->len};
            columns[number] = (Column){proto_open(packed), !packed.size};
        }
    }
    gboolean whole = !proto.broken && named && decode_switches(columns, comms, items) &&
                     decode_wakings(columns, comms, items);
    for (guint i = 0; i < G_N_ELEMENTS(joined); i++)
        if (joined[i])
            g_string_free(joined[i], TRUE);
    return whole;
}
