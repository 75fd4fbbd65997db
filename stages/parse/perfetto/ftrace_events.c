/* Hands a bundle's decoded events to their handlers in the table of kernel events. */
#include "stages/parse/perfetto/ftrace_bundle.h"

/* Counts the event, unless it is a copy of one that another data source gave. */
G_ALWAYS_INLINE static inline gboolean admit(const BundleReader *bundle, FtraceKind *kind,
                                             gint64 ts_ns) {
    if (ftrace_kind_is_copy(kind, bundle->cpu, bundle->reader->sequence->id, ts_ns))
        return FALSE;
    kernel_event(bundle->reader->kernel, kind->counts->tally, bundle->cpu, ts_ns);
    return TRUE;
}

static void look_up_symbols(const BundleReader *bundle, const KernelEventType *type,
                            KernelValue *values) {
    for (int i = 0; type->fields[i].type; i++)
        if (!values[i].text.at &&
            !perfetto_interned_string(bundle->reader->sequence, INTERNED_KERNEL_SYMBOLS,
                                      (guint64)values[i].number, &values[i].text))
            values[i].text = TEXT("");
}

static gboolean is_key(Text key, Text name) {
    return key.size == name.size + 1 && text_starts(key, name);
}

/* GenericFtraceEvent, in which a recorder writes the events that its schema lacks. */
enum { GENERIC_NAME = 1, GENERIC_FIELD = 2 };

static gboolean read_named(const FtraceKind *kind, Text message, KernelEvent *event) {
    enum { NAME = 1, STRING = 3, SIGNED = 4, UNSIGNED = 5 };
    kernel_event_clear_values(event, kind->type);
    guint32 missing = 0;
    for (int place = 0; kind->type->fields[place].type; place++)
        missing |= kind->type->fields[place].optional ? 0 : 1U << place;
    ProtoField field;
    ProtoFlat named;
    for (Proto proto = proto_open(message); proto_next(&proto, &field);) {
        if (field.number != GENERIC_FIELD || !proto_flatten(field.bytes, UNSIGNED, &named))
            continue;
        for (int place = 0; kind->type->fields[place].type; place++) {
            const KernelField *wanted = &kind->type->fields[place];
            if (!is_key(wanted->key, named.texts[NAME]) &&
                !is_key(wanted->alias, named.texts[NAME]))
                continue;
            event->values[place] =
                (KernelValue){named.ints[SIGNED] | named.ints[UNSIGNED], named.texts[STRING]};
            missing &= ~(1U << place);
        }
    }
    return !missing;
}

static FtraceKind *kind_of(const BundleReader *bundle, const BundleItem *item) {
    ProtoField field;
    Proto generic = proto_open(bundle_item_text(item));
    while (item->id == FTRACE_GENERIC && proto_next(&generic, &field))
        if (field.number == GENERIC_NAME)
            return ftrace_kind_named(bundle->kinds, field.bytes);
    return ftrace_kind(bundle->kinds, item->id);
}

/* Some vendors add events of their own to the schema, which moves the numbers of the others. */
static void refuse_foreign(const BundleReader *bundle, guint32 id) {
    perfetto_count_damage(bundle->reader, ISSUE_CORRUPT,
                          "kernel events that lack the fields of their kind, left out (the "
                          "device's recorder may number its events differently)");
    if (id == FTRACE_SCHED_SWITCH)
        kernel_lost_events(bundle->reader->kernel, bundle->cpu);
}

static inline KernelEvent event_of(const BundleReader *bundle, const BundleItem *item, gint64 ts_ns,
                                   KernelValue *values) {
    return (KernelEvent){bundle->reader->kernel, bundle->cpu, ts_ns, item->tid, TEXT(""),
                         item->context,          FALSE,       values};
}

/* This and the next return FALSE on damage. */
static inline gboolean read_numbered(const BundleReader *bundle, const BundleItem *item,
                                     gint64 ts_ns, const Pile *values) {
    FtraceKind *kind = ftrace_kind(bundle->kinds, item->id);
    KernelEvent event =
        event_of(bundle, item, ts_ns, pile_at(values, KernelValue, item->first_value));
    if (item->type == ITEM_SYMBOLIC_EVENT)
        look_up_symbols(bundle, kind->type, event.values);
    return !admit(bundle, kind, ts_ns) || kind->type->handle(&event);
}

static gboolean read_other(const BundleReader *bundle, const BundleItem *item, gint64 ts_ns) {
    FtraceKind *kind = kind_of(bundle, item);
    if (item->type == ITEM_FOREIGN_EVENT)
        refuse_foreign(bundle, item->id);
    if (item->type != ITEM_OTHER_EVENT)
        return item->type != ITEM_BROKEN_EVENT;
    KernelValue values[KERNEL_MAX_FIELDS];
    KernelEvent event = event_of(bundle, item, ts_ns, values);
    gboolean handled = kind->type && item->id == FTRACE_GENERIC &&
                       read_named(kind, bundle_item_text(item), &event);
    if (!admit(bundle, kind, ts_ns))
        return TRUE;
    kind->counts->unread += !handled;
    return !handled || kind->type->handle(&event);
}

static inline void read_switch(const BundleReader *bundle, const BundleItem *item, gint64 ts_ns) {
    KernelTrace *kernel = bundle->reader->kernel;
    if (admit(bundle, bundle->compact_kind, ts_ns))
        kernel_switch(kernel, bundle->cpu, ts_ns,
                      end_state_from_number(kernel->source, item->previous_state), item->tid,
                      bundle_item_text(item), item->priority);
}

static inline void read_waking(const BundleReader *bundle, const BundleItem *item, gint64 ts_ns) {
    KernelTrace *kernel = bundle->reader->kernel;
    const Task *task = admit(bundle, bundle->compact_kind, ts_ns)
                           ? kernel_task_name(kernel, ts_ns, item->tid, bundle_item_text(item))
                           : NULL;
    if (task)
        cpu_timeline_wake(kernel_timeline(kernel, bundle->cpu), ts_ns, WAKEUP_BEGUN, task,
                          WAKER_RUNNING, item->context);
}

/* FALSE on damage. */
static inline gboolean read_item(BundleReader *bundle, const BundleItem *item, const Pile *values) {
    gint64 ts_ns = item->ts_ns;
    if (G_UNLIKELY(!bundle_time(bundle, &ts_ns)))
        return FALSE;
    switch (item->type) {
    case ITEM_EVENT:
    case ITEM_SYMBOLIC_EVENT:
        return read_numbered(bundle, item, ts_ns, values);
    case ITEM_COLUMNS:
        bundle->compact_kind = ftrace_kind(bundle->kinds, item->id);
        return TRUE;
    case ITEM_SWITCH:
        read_switch(bundle, item, ts_ns);
        return TRUE;
    case ITEM_WAKING:
        read_waking(bundle, item, ts_ns);
        return TRUE;
    case ITEM_DESCRIPTOR:
        return ftrace_kinds_describe(bundle->kinds, bundle_item_text(item));
    case ITEM_PAGE_ERROR:
        perfetto_count_damage(bundle->reader, ISSUE_DATA_LOSS,
                              "kernel buffer pages that the recorder could not read");
        return TRUE;
    case ITEM_DAMAGE:
        return FALSE;
    default:
        return read_other(bundle, item, ts_ns);
    }
}

void bundle_read_items(BundleReader *bundle, BundleItems *items, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        if (G_UNLIKELY(!read_item(bundle, pile_at(&items->items, BundleItem, i), &items->values)))
            bundle->is_whole = FALSE;
}
