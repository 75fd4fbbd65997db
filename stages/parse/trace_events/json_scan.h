/* Finds the parts of JSON text in place, with no copy and no tree. It takes what hand-written
 * tracers print: stray commas, NaN, and backslashes or line ends inside a string. */
#pragma once

#include "base/text.h"

enum { MAX_JSON_LEVELS = 64 };

typedef enum { JSON_FINE, JSON_CUT, JSON_BROKEN } JsonFault;

typedef struct {
    const char *at;
    const char *end;
    JsonFault fault;
} JsonScan;

typedef enum { JSON_ABSENT, JSON_STRING, JSON_WORD, JSON_OBJECT, JSON_ARRAY } JsonKind;

typedef struct {
    JsonKind kind; /* a number, true, false and null are words */
    gboolean has_escapes;
    Text text; /* a string's is without its quotes */
} JsonValue;

static inline JsonScan json_scan(Text text) {
    return (JsonScan){text.at, text_end(text)};
}

/* Of the members or elements of an object or array. */
static inline JsonScan json_scan_inside(const JsonValue *value) {
    return json_scan(text_after(value->text, 1));
}

static inline gboolean json_fail(JsonScan *scan) {
    scan->fault = scan->at == scan->end ? JSON_CUT : JSON_BROKEN;
    return FALSE;
}

static inline gboolean json_is_blank(char byte) {
    return (guint8)byte <= ' ' && (byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t');
}

/* Moves past white space and `also`, and returns the next byte; 0 at the end. */
G_ALWAYS_INLINE static inline char json_next_byte(JsonScan *scan, char also) {
    for (; scan->at != scan->end; scan->at++)
        if (*scan->at != also && !json_is_blank(*scan->at))
            return *scan->at;
    return 0;
}

/* The first quote or backslash, or `end`. */
G_ALWAYS_INLINE static inline const char *json_find_quote(const char *at, const char *end) {
    const guint64 ones = 0x0101010101010101;
    for (guint64 word = 0; end - at >= (ptrdiff_t)sizeof word; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        guint64 quotes = GUINT64_FROM_LE(word) ^ ones * '"';
        guint64 slashes = GUINT64_FROM_LE(word) ^ ones * '\\';
        guint64 found = (((quotes - ones) & ~quotes) | ((slashes - ones) & ~slashes)) & ones * 0x80;
        if (found)
            return at + __builtin_ctzll(found) / 8;
    }
    while (at != end && *at != '"' && *at != '\\')
        at++;
    return at;
}

/* At its opening quote. */
G_ALWAYS_INLINE static inline gboolean json_take_string(JsonScan *scan, JsonValue *value) {
    const char *start = scan->at + 1;
    const char *at = json_find_quote(start, scan->end);
    value->has_escapes = FALSE;
    while (G_UNLIKELY(at == scan->end || *at != '"')) {
        if (scan->end - at < 2) {
            scan->at = scan->end;
            return json_fail(scan);
        }
        value->has_escapes = TRUE;
        at = json_find_quote(at + 2, scan->end);
    }
    value->kind = JSON_STRING;
    value->text = text_between(start, at);
    scan->at = at + 1;
    return TRUE;
}

/* At its opening bracket. What it holds is not checked, but for its strings and brackets. */
gboolean json_take_nested(JsonScan *scan, JsonValue *value);

G_ALWAYS_INLINE static inline gboolean json_take_value(JsonScan *scan, JsonValue *value) {
    char first = json_next_byte(scan, ' ');
    if (first == '"')
        return json_take_string(scan, value);
    if (first == '{' || first == '[') {
        JsonScan nested = *scan; /* so that the caller's can stay in registers */
        json_take_nested(&nested, value);
        *scan = nested;
        return !scan->fault;
    }
    const char *start = scan->at;
    while (scan->at != scan->end && ((guint8)(*scan->at - '-') <= '9' - '-' || *scan->at == '+' ||
                                     (guint8)((*scan->at | 0x20) - 'a') < 26))
        scan->at++;
    *value = (JsonValue){JSON_WORD, FALSE, text_between(start, scan->at)};
    return (scan->at != start && scan->at != scan->end) || json_fail(scan);
}

/* Inside an object: takes a key and its colon. FALSE after the closing brace, or at a fault. */
G_ALWAYS_INLINE static inline gboolean json_take_key(JsonScan *scan, JsonValue *key) {
    char first = json_next_byte(scan, ',');
    if (first == '}') {
        scan->at++;
        return FALSE;
    }
    if (first != '"')
        return json_fail(scan);
    if (!json_take_string(scan, key))
        return FALSE;
    if (json_next_byte(scan, ' ') != ':')
        return json_fail(scan);
    scan->at++;
    return TRUE;
}

Text json_unescape(Text escaped, GString *buffer);

/* A string's own text, which can be in `buffer`, or any other value as it is written. */
static inline Text json_text(const JsonValue *value, GString *buffer) {
    return value->kind == JSON_STRING && value->has_escapes ? json_unescape(value->text, buffer)
                                                            : value->text;
}
