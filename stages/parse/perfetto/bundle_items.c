#include "stages/parse/perfetto/bundle_items.h"

/* Where the fields of an event's message go in its row. */
typedef struct {
    gboolean is_known;
    guint8 value_count;
    gboolean has_row;
    guint32 needed; /* a bit for each place */
    struct {
        guint8 type; /* KernelFieldType; 0 for a field that is not read */
        guint8 place;
    } fields[PROTO_FLAT_FIELDS];
} Layout;

struct BundleDecoder {
    Pile comms;
    Layout layouts[FTRACE_ID_LIMIT];
};

BundleDecoder *bundle_decoder_new(void) {
    return g_new0(BundleDecoder, 1);
}

void bundle_decoder_free(BundleDecoder *decoder) {
    pile_clear(&decoder->comms);
    g_free(decoder);
}

void bundle_items_clear(BundleItems *items) {
    pile_clear(&items->items);
    pile_clear(&items->values);
}

void bundle_items_spill(BundleItems *items) {
    items->spill(items, items->spill_data);
    items->items.count = items->values.count = 0;
}

G_GNUC_NO_INLINE static void lay_out(Layout *layout, guint32 id) {
    const char *name = ftrace_id_name(id);
    const KernelEventType *type = name ? kernel_event_type(text_of(name)) : NULL;
    *layout = (Layout){.is_known = TRUE, .has_row = type != NULL};
    for (; type && type->fields[layout->value_count].type; layout->value_count++) {
        const KernelField *field = &type->fields[layout->value_count];
        layout->fields[field->number].type = field->type;
        layout->fields[field->number].place = layout->value_count;
        layout->needed |= field->optional ? 0 : 1U << layout->value_count;
    }
}

/* NULL for an event that is generic, or has no row. */
static inline const Layout *layout_of(BundleDecoder *decoder, guint32 id) {
    if (G_UNLIKELY(id >= FTRACE_ID_LIMIT || id == FTRACE_GENERIC))
        return NULL;
    Layout *layout = &decoder->layouts[id];
    if (G_UNLIKELY(!layout->is_known))
        lay_out(layout, id);
    return layout->has_row ? layout : NULL;
}

static inline BundleItemType decode_values(const Layout *layout, Proto proto, Pile *all) {
    /* Clearing them all takes no loop whose length would be mispredicted. */
    KernelValue *values = pile_extend(all, sizeof(KernelValue), KERNEL_MAX_FIELDS);
#pragma GCC unroll 8
    for (int i = 0; i < KERNEL_MAX_FIELDS; i++)
        values[i] = (KernelValue){0, TEXT("")};
    all->count -= KERNEL_MAX_FIELDS - layout->value_count;

    guint32 missing = layout->needed;
    gboolean typed = TRUE;
    BundleItemType fitting = ITEM_EVENT;
    for (ProtoField field; proto_next(&proto, &field);) {
        int type = field.number < PROTO_FLAT_FIELDS ? layout->fields[field.number].type : 0;
        if (!type)
            continue;
        guint place = layout->fields[field.number].place;
        values[place] = (KernelValue){
            type == FIELD_INT32 ? (gint32)field.value : (gint64)field.value, field.bytes};
        if (G_UNLIKELY(type == FIELD_SYMBOL)) {
            values[place].text.at = NULL;
            fitting = ITEM_SYMBOLIC_EVENT;
        }
        typed &= (field.type == WIRE_BYTES) == (type == FIELD_TEXT);
        missing &= ~(1U << place);
    }
    return proto.broken ? ITEM_BROKEN_EVENT : typed && !missing ? fitting : ITEM_FOREIGN_EVENT;
}

/* FtraceEvent. */
static inline void decode_event(BundleDecoder *decoder, Proto proto, BundleItems *items) {
    enum { TIMESTAMP = 1, PID = 2, COMMON_FLAGS = 5 };
    gint64 ts_ns = TIME_LIMIT_NS;
    gint32 tid = 0;
    CpuContext context = CONTEXT_UNKNOWN;
    guint32 id = 0;
    Text payload = {0};
    for (ProtoField field; proto_next(&proto, &field);) {
        if (field.number == TIMESTAMP) {
            ts_ns = (gint64)field.value;
        } else if (field.number == PID) {
            tid = (gint32)field.value;
        } else if (field.type == WIRE_BYTES) {
            id = field.number;
            payload = field.bytes;
        } else if (field.number == COMMON_FLAGS) {
            context = kernel_context(field.value);
        }
    }
    if (G_UNLIKELY(proto.broken || !time_is_valid(ts_ns))) {
        bundle_items_add(items, ITEM_DAMAGE);
        return;
    }
    if (!id)
        return;
    BundleItem *item = bundle_items_add(items, ITEM_OTHER_EVENT);
    item->context = context;
    item->tid = tid;
    item->ts_ns = ts_ns;
    item->id = id;
    item->first_value = items->values.count;
    bundle_item_set_text(item, payload);
    const Layout *layout = layout_of(decoder, id);
    if (layout)
        item->type = decode_values(layout, proto_open_in(&proto, payload), &items->values);
    else if (!proto_is_whole(payload))
        item->type = ITEM_BROKEN_EVENT;
}

static inline void note_in_header(BundleHeader *header, const ProtoField *field) {
    if (field->number < G_N_ELEMENTS(header->ints)) {
        header->ints[field->number] = (gint64)field->value;
        header->present |= 1U << field->number;
    }
}

BundleHeader bundle_header(Text message) {
    BundleHeader header = {0};
    ProtoField field;
    for (Proto proto = proto_open(message); proto_next(&proto, &field);)
        note_in_header(&header, &field);
    return header;
}

BundleHeader bundle_decode(BundleDecoder *decoder, Text message, BundleItems *items) {
    BundleHeader header = {0};
    gboolean whole = TRUE;
    Proto proto = proto_open(message);
    for (ProtoField field; proto_next(&proto, &field);) {
        note_in_header(&header, &field);
        if (G_LIKELY(field.number == BUNDLE_EVENT))
            decode_event(decoder, proto_open_in(&proto, field.bytes), items);
        else if (field.number == BUNDLE_COMPACT_SCHED)
            whole &= bundle_decode_compact(field.bytes, &decoder->comms, items);
        else if (field.number == BUNDLE_EVENT_DESCRIPTOR)
            bundle_item_set_text(bundle_items_add(items, ITEM_DESCRIPTOR), field.bytes);
        else if (field.number == BUNDLE_PAGE_ERROR)
            bundle_items_add(items, ITEM_PAGE_ERROR);
    }
    if (!whole || proto.broken)
        bundle_items_add(items, ITEM_DAMAGE);
    return header;
}
