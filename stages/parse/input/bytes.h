/* Little-endian numbers, taken from the front of a Text. Each fails when too few bytes are left. */
#pragma once

#include "stages/parse/input/protobuf.h"

/* `width` is at most 8. */
static inline guint64 bytes_number(const char *at, size_t width) {
    guint64 value = 0;
    memcpy(&value, at, width);
    return GUINT64_FROM_LE(value);
}

static inline gint64 bytes_signed(guint64 value, size_t width) {
    guint64 sign = (guint64)1 << (8 * width - 1);
    return (gint64)((value ^ sign) - sign);
}

/* `width` is 4 or 8. */
static inline double bytes_real(guint64 value, size_t width) {
    union {
        guint32 bits;
        float real;
    } narrow = {(guint32)value};
    union {
        guint64 bits;
        double real;
    } wide = {value};
    return width == sizeof(float) ? narrow.real : wide.real;
}

static inline gboolean bytes_take(Text *text, size_t count, Text *taken) {
    if (text->size < count)
        return FALSE;
    *taken = (Text){text->at, count};
    *text = text_after(*text, count);
    return TRUE;
}

static inline gboolean bytes_take_number(Text *text, size_t width, guint64 *value) {
    Text taken;
    if (!bytes_take(text, width, &taken))
        return FALSE;
    *value = bytes_number(taken.at, width);
    return TRUE;
}

static inline gboolean bytes_take_varint(Text *text, guint64 *value) {
    Proto proto = proto_open(*text);
    if (!proto_varint(&proto, value))
        return FALSE;
    *text = text_between((const char *)proto.at, text_end(*text));
    return TRUE;
}

/* UTF-8 for characters of one byte, or of two in UTF-16, up to the first NUL. */
char *bytes_to_utf8(Text text, size_t width);
