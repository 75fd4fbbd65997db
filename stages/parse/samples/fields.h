/* Reads little-endian fields off the front of some bytes. Past their end it gives zeros. */
#pragma once

#include "stages/parse/input/bytes.h"
#include "stages/parse/input/input.h"

enum { MAX_RECORD_BYTES = 64 << 20 };

typedef struct {
    Text rest;
    gboolean broken; /* something was wanted that was not there */
} Fields;

static inline Text fields_take(Fields *fields, guint64 size) {
    fields->broken |= size > fields->rest.size;
    Text taken = {fields->rest.at, MIN(size, fields->rest.size)};
    fields->rest = text_after(fields->rest, taken.size);
    return taken;
}

static inline guint64 fields_int(Fields *fields, size_t size) {
    Text bytes = fields_take(fields, size);
    return bytes.size == size ? bytes_number(bytes.at, size) : 0;
}

static inline guint16 fields_u16(Fields *fields) {
    return (guint16)fields_int(fields, sizeof(guint16));
}
static inline guint32 fields_u32(Fields *fields) {
    return (guint32)fields_int(fields, sizeof(guint32));
}
static inline guint64 fields_u64(Fields *fields) {
    return fields_int(fields, sizeof(guint64));
}

/* Up to a NUL, which it also takes. */
static inline Text fields_string(Fields *fields) {
    return text_take_until(&fields->rest, '\0');
}

/* Takes a 32-bit size and that many bytes. FALSE when they are not all there, or are too many. */
static inline gboolean input_take_sized(Input *input, Text *bytes) {
    Fields head = {input_peek(input, sizeof(guint32))};
    size_t size = fields_u32(&head);
    if (head.broken || size > MAX_RECORD_BYTES)
        return FALSE;
    Fields whole = {input_peek(input, sizeof(guint32) + size)};
    fields_u32(&whole);
    *bytes = fields_take(&whole, size);
    return !whole.broken && input_skip(input, sizeof(guint32) + size);
}
