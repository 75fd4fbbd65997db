/* FtraceEvent: one kernel event, decoded by its row in the table of kernel events. */
#include "stages/parse/perfetto/ftrace_bundle.h"

/* FALSE when the field is not of the type that the row gives. */
static inline gboolean set_value(const BundleReader *bundle, KernelFieldType type,
                                 const ProtoField *field, KernelValue *value) {
    value->number = type == FIELD_INT32 ? (gint32)field->value : (gint64)field->value;
    value->text = field->bytes;
    if (G_UNLIKELY(type == FIELD_SYMBOL) &&
        !perfetto_interned_string(bundle->reader->sequence, INTERNED_KERNEL_SYMBOLS, field->value,
                                  &value->text))
        value->text = TEXT("");
    return (field->type == WIRE_BYTES) == (type == FIELD_TEXT);
}

typedef enum { FIELDS_FIT, FIELDS_FOREIGN, FIELDS_BROKEN } FieldsFit;

static FieldsFit read_numbered(const BundleReader *bundle, const FtraceKind *kind, Text message,
                               KernelEvent *event) {
    guint32 missing = kind->needed;
    gboolean typed = TRUE;
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field)) {
        int place = field.number < PROTO_FLAT_FIELDS ? kind->places[field.number] - 1 : -1;
        if (place < 0)
            continue;
        typed &= set_value(bundle, kind->type->fields[place].type, &field, &event->values[place]);
        missing &= ~(1U << place);
    }
    return proto.broken ? FIELDS_BROKEN : typed && !missing ? FIELDS_FIT : FIELDS_FOREIGN;
}

static gboolean is_key(Text key, Text name) {
    return key.size == name.size + 1 && text_starts(key, name);
}

/* GenericFtraceEvent, in which a recorder writes the events that its schema lacks. */
enum { GENERIC_NAME = 1, GENERIC_FIELD = 2 };

static gboolean read_named(const FtraceKind *kind, Text message, KernelEvent *event) {
    enum { NAME = 1, STRING = 3, SIGNED = 4, UNSIGNED = 5 };
    guint32 missing = kind->needed;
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

static FtraceKind *kind_of(const BundleReader *bundle, const ProtoField *payload) {
    ProtoField field;
    Proto generic = proto_open(payload->bytes);
    while (payload->number == FTRACE_GENERIC && proto_next(&generic, &field))
        if (field.number == GENERIC_NAME)
            return ftrace_kind_named(bundle->kinds, field.bytes);
    return ftrace_kind(bundle->kinds, payload->number);
}

/* Some vendors add events of their own to the schema, which moves the numbers of the others. */
static void refuse_foreign(const BundleReader *bundle, guint32 id) {
    perfetto_count_damage(bundle->reader, ISSUE_CORRUPT,
                          "kernel events that lack the fields of their kind, left out (the "
                          "device's recorder may number its events differently)");
    if (id == FTRACE_SCHED_SWITCH)
        kernel_lost_events(bundle->reader->kernel, bundle->cpu);
}

static gboolean read_payload(const BundleReader *bundle, const ProtoField *payload,
                             KernelEvent *event) {
    FtraceKind *kind = kind_of(bundle, payload);
    gboolean handled = kind->type && payload->number < FTRACE_ID_LIMIT;
    if (handled)
        kernel_event_clear_values(event, kind->type);
    if (handled && payload->number != FTRACE_GENERIC) {
        FieldsFit fit = read_numbered(bundle, kind, payload->bytes, event);
        if (fit == FIELDS_FOREIGN)
            refuse_foreign(bundle, payload->number);
        if (fit != FIELDS_FIT)
            return fit != FIELDS_BROKEN;
    } else if (proto_is_whole(payload->bytes)) {
        handled = handled && read_named(kind, payload->bytes, event);
    } else {
        return FALSE;
    }
    if (!bundle_admit(bundle, kind, event->ts_ns))
        return TRUE;
    kind->counts->unread += !handled;
    return !handled || kind->type->handle(event);
}

gboolean bundle_read_event(const BundleReader *bundle, Text message) {
    enum { TIMESTAMP = 1, PID = 2, COMMON_FLAGS = 5 };
    KernelEvent event; /* not zeroed, for speed */
    event.trace = bundle->reader->kernel;
    event.cpu = bundle->cpu;
    event.ts_ns = TIME_LIMIT_NS;
    event.tid = 0;
    event.task = TEXT("");
    event.context = CONTEXT_UNKNOWN;
    event.may_be_cut = FALSE;
    ProtoField payload = {0};
    ProtoField field;
    Proto proto = proto_open(message);
    while (proto_next(&proto, &field)) {
        if (field.number == TIMESTAMP)
            event.ts_ns = (gint64)field.value;
        else if (field.number == PID)
            event.tid = (gint32)field.value;
        else if (field.type == WIRE_BYTES)
            payload = field;
        else if (field.number == COMMON_FLAGS)
            event.context = kernel_context(field.value);
    }
    if (proto.broken || !bundle_time(bundle, &event.ts_ns))
        return FALSE;
    return !payload.number || read_payload(bundle, &payload, &event);
}
