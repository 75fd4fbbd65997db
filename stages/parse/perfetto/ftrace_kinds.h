/* The kinds of kernel event in one Perfetto trace: what each is, and who recorded it. */
#pragma once

#include "stages/parse/input/protobuf.h"
#include "stages/parse/kernel/event_table.h"
#include "stages/parse/perfetto/ftrace_ids.h"

/* The time over which one sequence gave the events of one kind and CPU. */
typedef struct Recorded {
    guint32 sequence_id;
    Interval time;
    struct Recorded *next;
} Recorded;

typedef struct {
    KernelKind *counts;
    const KernelEventType *type; /* NULL when it is only counted */
    GPtrArray *recorded;         /* Recorded * or NULL, by CPU */
} FtraceKind;

typedef struct {
    KernelTrace *kernel;
    FtraceKind *known[FTRACE_ID_LIMIT];
    GHashTable *described; /* field number -> FtraceKind *, for the others */
    GHashTable *all;       /* KernelKind * -> FtraceKind * */
} FtraceKinds;

FtraceKinds *ftrace_kinds_new(KernelTrace *kernel);
void ftrace_kinds_free(FtraceKinds *kinds);

FtraceKind *ftrace_kind_named(FtraceKinds *kinds, Text name);
FtraceKind *ftrace_kind_find(FtraceKinds *kinds, guint32 id);
static inline FtraceKind *ftrace_kind(FtraceKinds *kinds, guint32 id) {
    return id < FTRACE_ID_LIMIT && kinds->known[id] ? kinds->known[id]
                                                    : ftrace_kind_find(kinds, id);
}
/* Reads a bundle's descriptor of an event that Perfetto's schema lacks. FALSE on damage. */
gboolean ftrace_kinds_describe(FtraceKinds *kinds, Text message);

gboolean ftrace_kind_weigh_sequences(FtraceKind *kind, int cpu, guint32 sequence_id, gint64 ts_ns);
/* Each data source writes every event that it asked for, on a sequence of its own. So an event is a
 * copy if another sequence has given this kind and CPU over a time that holds it. */
static inline gboolean ftrace_kind_is_copy(FtraceKind *kind, int cpu, guint32 sequence_id,
                                           gint64 ts_ns) {
    Recorded *first = (guint)cpu < kind->recorded->len ? kind->recorded->pdata[cpu] : NULL;
    if (G_UNLIKELY(!first || first->next || first->sequence_id != sequence_id))
        return ftrace_kind_weigh_sequences(kind, cpu, sequence_id, ts_ns);
    interval_include(&first->time, ts_ns);
    return FALSE;
}
