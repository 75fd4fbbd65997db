#include "stages/parse/perfetto/sequence.h"

#include "stages/parse/input/protobuf.h"

enum { IID = 1, STRING = 2 };

typedef struct {
    guint64 iid;
    guint32 kind;
    guint32 size; /* of the message, which follows */
} Interned;

static guint interned_hash(gconstpointer key) {
    const Interned *entry = key;
    return g_int64_hash(&entry->iid) * 64 + entry->kind;
}

static gboolean interned_equal(gconstpointer a, gconstpointer b) {
    const Interned *one = a;
    const Interned *other = b;
    return one->iid == other->iid && one->kind == other->kind;
}

PerfettoSequence *perfetto_sequence_new(guint32 id) {
    PerfettoSequence *sequence = g_new0(PerfettoSequence, 1);
    sequence->id = id;
    return sequence;
}

void perfetto_sequence_lose(PerfettoSequence *sequence) {
    sequence->state_is_whole = FALSE;
    g_clear_pointer(&sequence->interned, g_hash_table_unref);
    g_datalist_clear(&sequence->handler_state);
}

void perfetto_sequence_clear(PerfettoSequence *sequence) {
    perfetto_sequence_lose(sequence);
    g_clear_pointer(&sequence->defaults, g_bytes_unref);
    sequence->default_clock_id = 0;
    sequence->state_is_whole = TRUE;
}

void perfetto_sequence_free(PerfettoSequence *sequence) {
    perfetto_sequence_clear(sequence);
    g_free(sequence);
}

static ProtoField default_field(const PerfettoSequence *sequence, guint32 number) {
    Text defaults = TEXT("");
    if (sequence->defaults && g_bytes_get_size(sequence->defaults))
        defaults.at = g_bytes_get_data(sequence->defaults, &defaults.size);
    ProtoField field;
    for (Proto proto = proto_open(defaults); proto_next(&proto, &field);)
        if (field.number == number)
            return field;
    return (ProtoField){.bytes = TEXT("")};
}

Text perfetto_default(const PerfettoSequence *sequence, guint32 field) {
    return default_field(sequence, field).bytes;
}

gboolean perfetto_sequence_set_defaults(PerfettoSequence *sequence, Text message) {
    enum { TIMESTAMP_CLOCK_ID = 58 };
    g_clear_pointer(&sequence->defaults, g_bytes_unref);
    sequence->defaults = g_bytes_new(message.at, message.size);
    sequence->default_clock_id = default_field(sequence, TIMESTAMP_CLOCK_ID).value;
    return proto_is_whole(message);
}

static gboolean intern_one(PerfettoSequence *sequence, guint32 kind, Text message) {
    ProtoFlat fields;
    if (!proto_flatten(message, IID, &fields))
        return FALSE;
    Interned *entry = g_malloc(sizeof *entry + message.size);
    *entry = (Interned){(guint64)fields.ints[IID], kind, (guint32)message.size};
    memcpy(entry + 1, message.at, message.size);
    if (!sequence->interned)
        sequence->interned = g_hash_table_new_full(interned_hash, interned_equal, g_free, NULL);
    g_hash_table_add(sequence->interned, entry);
    return TRUE;
}

gboolean perfetto_sequence_intern(PerfettoSequence *sequence, Text message, guint64 kinds) {
    gboolean whole = TRUE;
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field))
        if (field.number < 64 && kinds & INTERNED_BIT(field.number))
            whole &= intern_one(sequence, field.number, field.bytes);
    return whole && !proto.broken;
}

gboolean perfetto_interned(const PerfettoSequence *sequence, guint32 kind, guint64 iid,
                           Text *message) {
    const Interned *entry =
        sequence->interned ? g_hash_table_lookup(sequence->interned, &(Interned){iid, kind}) : NULL;
    if (entry)
        *message = (Text){(const char *)(entry + 1), entry->size};
    return entry != NULL;
}

gboolean perfetto_interned_string(const PerfettoSequence *sequence, guint32 kind, guint64 iid,
                                  Text *text) {
    Text message;
    ProtoFlat fields;
    if (!perfetto_interned(sequence, kind, iid, &message))
        return FALSE;
    proto_flatten(message, STRING, &fields);
    *text = fields.texts[STRING];
    return TRUE;
}
