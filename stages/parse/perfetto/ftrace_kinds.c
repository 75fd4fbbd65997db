#include "stages/parse/perfetto/ftrace_kinds.h"

static void recorded_free(gpointer first) {
    for (Recorded *recorded = first, *next; recorded; recorded = next) {
        next = recorded->next;
        g_free(recorded);
    }
}

static void kind_free(gpointer data) {
    FtraceKind *kind = data;
    g_ptr_array_unref(kind->recorded);
    g_free(kind);
}

FtraceKinds *ftrace_kinds_new(KernelTrace *kernel) {
    FtraceKinds *kinds = g_new0(FtraceKinds, 1);
    kinds->kernel = kernel;
    kinds->described = g_hash_table_new(NULL, NULL);
    kinds->all = g_hash_table_new_full(NULL, NULL, NULL, kind_free);
    return kinds;
}

void ftrace_kinds_free(FtraceKinds *kinds) {
    g_hash_table_unref(kinds->described);
    g_hash_table_unref(kinds->all);
    g_free(kinds);
}

FtraceKind *ftrace_kind_named(FtraceKinds *kinds, Text name) {
    KernelKind *counts = kernel_kind(kinds->kernel, name);
    FtraceKind *kind = g_hash_table_lookup(kinds->all, counts);
    if (kind)
        return kind;
    kind = g_new(FtraceKind, 1);
    *kind = (FtraceKind){counts, kernel_event_type(name),
                         .recorded = g_ptr_array_new_with_free_func(recorded_free)};
    g_hash_table_insert(kinds->all, counts, kind);
    return kind;
}

FtraceKind *ftrace_kind_find(FtraceKinds *kinds, guint32 id) {
    FtraceKind *kind = g_hash_table_lookup(kinds->described, GUINT_TO_POINTER(id));
    if (kind && id >= FTRACE_ID_LIMIT)
        return kind;
    const char *known = ftrace_id_name(id);
    g_autofree char *name = known ? g_strdup(known) : g_strdup_printf("ftrace_event_%u", id);
    kind = ftrace_kind_named(kinds, text_of(name));
    if (id < FTRACE_ID_LIMIT)
        kinds->known[id] = kind;
    return kind;
}

gboolean ftrace_kinds_describe(FtraceKinds *kinds, Text message) {
    enum { FIELD_ID = 1, DESCRIPTOR = 2, DESCRIPTOR_NAME = 1 };
    ProtoFlat entry;
    ProtoFlat descriptor;
    if (!proto_flatten(message, DESCRIPTOR, &entry) ||
        !proto_flatten(entry.texts[DESCRIPTOR], DESCRIPTOR_NAME, &descriptor))
        return FALSE;
    g_hash_table_insert(kinds->described, GUINT_TO_POINTER((guint32)entry.ints[FIELD_ID]),
                        ftrace_kind_named(kinds, descriptor.texts[DESCRIPTOR_NAME]));
    return TRUE;
}

gboolean ftrace_kind_weigh_sequences(FtraceKind *kind, int cpu, guint32 sequence_id, gint64 ts_ns) {
    enum { MAX_SEQUENCES = 16 }; /* copies of what further ones gave are not found */
    if ((guint)cpu >= kind->recorded->len)
        g_ptr_array_set_size(kind->recorded, cpu + 1);
    Recorded *own = NULL;
    int sequences = 0;
    for (Recorded *other = kind->recorded->pdata[cpu]; other; other = other->next, sequences++) {
        if (other->sequence_id == sequence_id)
            own = other;
        else if (other->time.start_ns <= ts_ns && ts_ns <= other->time.end_ns)
            return TRUE;
    }
    if (!own && sequences < MAX_SEQUENCES) {
        own = g_new(Recorded, 1);
        *own = (Recorded){sequence_id, INTERVAL_NONE, kind->recorded->pdata[cpu]};
        kind->recorded->pdata[cpu] = own;
    }
    if (own)
        interval_include(&own->time, ts_ns);
    return FALSE;
}
