#include "stages/parse/trace_events/json_scan.h"

gboolean json_take_nested(JsonScan *scan, JsonValue *value) {
    const char *start = scan->at;
    int level = 0;
    do {
        if (scan->at == scan->end || !*scan->at || level > MAX_JSON_LEVELS)
            return json_fail(scan);
        char byte = *scan->at;
        if (byte == '"' && !json_take_string(scan, value))
            return FALSE;
        scan->at += byte != '"';
        level += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
    } while (level);
    *value =
        (JsonValue){*start == '{' ? JSON_OBJECT : JSON_ARRAY, FALSE, text_between(start, scan->at)};
    return TRUE;
}

/* \uXXXX */
static gboolean take_code_unit(Text *text, gunichar *unit) {
    enum { SIZE = 6 };
    if (text->size < SIZE || !text_starts(*text, TEXT("\\u")))
        return FALSE;
    *unit = 0;
    for (int i = 2; i < SIZE; i++) {
        if (!g_ascii_isxdigit(text->at[i]))
            return FALSE;
        *unit = *unit * 16 + (gunichar)g_ascii_xdigit_value(text->at[i]);
    }
    *text = text_after(*text, SIZE);
    return TRUE;
}

static gboolean take_code_point(Text *text, gunichar *point) {
    enum {
        HIGH = 0xd800,
        LOW = 0xdc00,
        HALF = 0x400,
        FIRST_PAIRED = 0x10000,
        REPLACEMENT = 0xfffd
    };
    if (!take_code_unit(text, point))
        return FALSE;
    Text rest = *text;
    gunichar low = 0;
    if (*point - HIGH < HALF && take_code_unit(&rest, &low) && low - LOW < HALF) {
        *point = FIRST_PAIRED + (*point - HIGH) * HALF + (low - LOW);
        *text = rest;
    }
    if (!*point || !g_unichar_validate(*point))
        *point = REPLACEMENT;
    return TRUE;
}

Text json_unescape(Text escaped, GString *buffer) {
    static const char meanings[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                       ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    g_string_truncate(buffer, 0);
    while (escaped.size) {
        gunichar point = 0;
        if (*escaped.at == '\\' && take_code_point(&escaped, &point)) {
            g_string_append_unichar(buffer, point);
            continue;
        }
        gboolean is_escape =
            *escaped.at == '\\' && escaped.size > 1 && meanings[(guint8)escaped.at[1]];
        g_string_append_c(buffer, is_escape ? meanings[(guint8)escaped.at[1]] : *escaped.at);
        escaped = text_after(escaped, 1 + is_escape);
    }
    return (Text){buffer->str, buffer->len};
}
