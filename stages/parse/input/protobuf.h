/* A zero-copy reader of the protobuf wire format. It accepts padded varints. */
#pragma once

#include "base/text.h"

typedef enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 } WireType;

typedef struct {
    const guint8 *at;
    const guint8 *end;
    const guint8 *readable_end; /* of the message around it, which lets a word be loaded early */
    gboolean broken;            /* reading stopped before the end */
} Proto;

typedef struct {
    guint32 number;
    WireType type;
    guint64 value; /* 0 for WIRE_BYTES */
    Text bytes;    /* empty for the other types */
} ProtoField;

static inline Proto proto_open(Text bytes) {
    const guint8 *at = (const guint8 *)bytes.at;
    return (Proto){at, at + bytes.size, at + bytes.size};
}

/* The same, but quicker for a short message. `bytes` is a field of `outer`. */
static inline Proto proto_open_in(const Proto *outer, Text bytes) {
    Proto proto = proto_open(bytes);
    proto.readable_end = bytes.size ? outer->readable_end : proto.end;
    return proto;
}

static inline gboolean proto_break(Proto *proto) {
    proto->broken = TRUE;
    proto->at = proto->end;
    return FALSE;
}

/* The varint that ends in these eight bytes, which must hold its last. Returns its size. */
static inline int proto_varint_in_word(guint64 word, guint64 *value) {
    guint64 last_bytes = ~word & 0x8080808080808080;
    word &= (last_bytes ^ (last_bytes - 1)) & 0x7f7f7f7f7f7f7f7f;
    word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
    word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
    *value = (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;
    return __builtin_ctzll(last_bytes) / 8 + 1;
}

/* Also reads a packed field, one value a call. FALSE at the end, or when broken. */
G_ALWAYS_INLINE static inline gboolean proto_varint(Proto *proto, guint64 *value) {
    const guint8 *at = proto->at;
    if (at == proto->end)
        return FALSE;
    guint64 sum = *at & 0x7f;
    /* Timestamps and padded lengths are long, and a loop over their bytes is badly predicted. */
    if (*at & 0x80 && proto->readable_end - at >= (ptrdiff_t)sizeof sum) {
        guint64 word = 0;
        memcpy(&word, at, sizeof word);
        if (~word & 0x8080808080808080) {
            proto->at += proto_varint_in_word(GUINT64_FROM_LE(word), value);
            return G_LIKELY(proto->at <= proto->end) || proto_break(proto);
        }
    }
    for (int shift = 7; *at++ & 0x80; shift += 7) {
        if (G_UNLIKELY(at == proto->end || shift > 63))
            return proto_break(proto);
        sum |= (guint64)(*at & 0x7f) << shift;
    }
    proto->at = at;
    *value = sum;
    return TRUE;
}

/* The same, but quicker where one byte is the rule. */
G_ALWAYS_INLINE static inline gboolean proto_small_varint(Proto *proto, guint64 *value) {
    if (G_UNLIKELY(proto->at == proto->end || *proto->at & 0x80))
        return proto_varint(proto, value);
    *value = *proto->at++;
    return TRUE;
}

/* The same, but quicker where one byte is as likely as more. */
G_ALWAYS_INLINE static inline gboolean proto_any_varint(Proto *proto, guint64 *value) {
    guint64 word = G_MAXUINT64;
    if (G_LIKELY(proto->at != proto->end &&
                 proto->readable_end - proto->at >= (ptrdiff_t)sizeof word))
        memcpy(&word, proto->at, sizeof word);
    if (G_UNLIKELY(!(~word & 0x8080808080808080)))
        return proto_varint(proto, value);
    proto->at += proto_varint_in_word(GUINT64_FROM_LE(word), value);
    return G_LIKELY(proto->at <= proto->end) || proto_break(proto);
}

/* The same, but quicker for what Perfetto writes: a short length that is padded to four bytes. */
G_ALWAYS_INLINE static inline gboolean proto_length(Proto *proto, guint64 *value) {
    guint32 word = 0;
    if (G_LIKELY(proto->end - proto->at >= (ptrdiff_t)sizeof word))
        memcpy(&word, proto->at, sizeof word);
    if ((GUINT32_FROM_LE(word) & 0xffffff80) != 0x00808080)
        return proto_varint(proto, value);
    *value = *proto->at & 0x7f;
    proto->at += sizeof word;
    return TRUE;
}

/* FALSE at the end, or when broken. */
G_ALWAYS_INLINE static inline gboolean proto_next(Proto *proto, ProtoField *field) {
    guint64 tag = 0;
    if (!proto_small_varint(proto, &tag))
        return FALSE;
    *field = (ProtoField){(guint32)(tag >> 3), (WireType)(tag & 7), 0, TEXT("")};
    if (G_UNLIKELY(!field->number))
        return proto_break(proto);
    if (field->type == WIRE_VARINT)
        return proto_varint(proto, &field->value) || proto_break(proto);

    guint64 size = field->type == WIRE_FIXED64 ? 8 : 4;
    gboolean fixed = field->type == WIRE_FIXED64 || field->type == WIRE_FIXED32;
    if (!(field->type == WIRE_BYTES ? proto_length(proto, &size) : fixed) ||
        size > (size_t)(proto->end - proto->at))
        return proto_break(proto);
    if (G_UNLIKELY(fixed)) {
        /* Copying straight into the field would keep all of it out of registers. */
        guint64 word = 0;
        memcpy(&word, proto->at, size);
        field->value = GUINT64_FROM_LE(word);
    } else {
        field->bytes = (Text){(const char *)proto->at, size};
    }
    proto->at += size;
    return TRUE;
}

static inline double proto_double(guint64 bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Whether its fields end where it does. What they hold is not looked into. */
static inline gboolean proto_is_whole(Text message) {
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field))
        continue;
    return !proto.broken;
}

enum { PROTO_FLAT_FIELDS = 16 };

/* A small message's fields by number, the last of each. Absent ones are 0 and empty. */
typedef struct {
    gint64 ints[PROTO_FLAT_FIELDS];
    Text texts[PROTO_FLAT_FIELDS];
    guint32 present; /* a bit for each number */
} ProtoFlat;

/* Fills in the fields up to `highest`, and leaves the rest alone. FALSE when broken. */
static inline gboolean proto_flatten(Text bytes, guint32 highest, ProtoFlat *flat) {
    flat->present = 0;
    for (guint32 number = 1; number <= highest; number++) {
        flat->ints[number] = 0;
        flat->texts[number] = TEXT("");
    }
    Proto proto = proto_open(bytes);
    ProtoField field;
    while (proto_next(&proto, &field)) {
        if (field.number <= highest) {
            flat->ints[field.number] = (gint64)field.value;
            flat->texts[field.number] = field.bytes;
            flat->present |= 1U << field.number;
        }
    }
    return !proto.broken;
}

static inline gboolean proto_has(const ProtoFlat *flat, guint32 number) {
    return (flat->present >> number & 1) != 0;
}

/* Appends a repeated integer field's values, packed or not, to an array of guint64. */
static inline void proto_append_ints(const ProtoField *field, GArray *values) {
    guint64 value = field->value;
    if (field->type != WIRE_BYTES)
        g_array_append_val(values, value);
    for (Proto packed = proto_open(field->bytes); proto_varint(&packed, &value);)
        g_array_append_val(values, value);
}
