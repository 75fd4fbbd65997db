/* What parsers scan for besides the basics of text.h, and by the same rules. */
#pragma once

#include "base/interval.h"
#include "base/text.h"

/* Reads all of `text` as a decimal integer. */
static inline gboolean text_to_int(Text text, gint64 *value) {
    return text_take_int(&text, value) && !text.size;
}

/* Takes up to 16 digits, with no "0x". */
static inline gboolean text_take_hex(Text *text, guint64 *value) {
    size_t at = 0;
    guint64 sum = 0;
    for (; at < text->size && g_ascii_isxdigit(text->at[at]); at++)
        sum = sum << 4 | ((text->at[at] & 15) + (text->at[at] >> 6) * 9);
    if (!at || at > 16)
        return FALSE;
    *value = sum;
    *text = text_after(*text, at);
    return TRUE;
}

/* Takes any number of decimal digits. */
static inline Text text_take_digits(Text *text) {
    Text digits = {text->at, 0};
    while (digits.size < text->size && g_ascii_isdigit(text->at[digits.size]))
        digits.size++;
    *text = text_after(*text, digits.size);
    return digits;
}

static inline gboolean text_is_digits(Text text) {
    return text_take_digits(&text).size && !text.size;
}

/* Takes seconds from 0 up, with any decimals after a point or comma. The result is a valid time,
 * exact to the nanosecond, which a double is not. `decimals` can be NULL. */
static inline gboolean text_take_seconds(Text *text, gint64 *time_ns, size_t *decimals) {
    Text rest = *text;
    gint64 seconds = 0;
    if (text_starts(rest, TEXT("-")) || !text_take_int(&rest, &seconds) ||
        seconds >= TIME_LIMIT_NS / NS_PER_S)
        return FALSE;
    gboolean has_mark = text_take(&rest, TEXT(".")) || text_take(&rest, TEXT(","));
    Text fraction = has_mark ? text_take_digits(&rest) : TEXT("");
    *time_ns = seconds;
    for (size_t place = 0; place < 9; place++)
        *time_ns = *time_ns * 10 + (place < fraction.size ? fraction.at[place] - '0' : 0);
    if (decimals)
        *decimals = fraction.size;
    *text = rest;
    return TRUE;
}

/* Takes `key` in any letter case, and the blanks after it. */
static inline gboolean text_take_key(Text *text, Text key) {
    if (text->size < key.size || !text_equal_any_case((Text){text->at, key.size}, key))
        return FALSE;
    *text = text_after(*text, key.size);
    text_skip_blanks(text);
    return TRUE;
}

static inline gboolean text_has_key(Text text, Text key) {
    return text_take_key(&text, key);
}

static inline gboolean text_drop_suffix(Text *text, Text suffix) {
    gboolean found = text_ends(*text, suffix);
    text->size -= found ? suffix.size : 0;
    return found;
}

/* Takes what follows the last `separator`, and the separator; without one, takes everything. */
static inline Text text_take_last(Text *text, char separator) {
    const char *found = text_find_last(*text, separator);
    Text last = found ? text_between(found + 1, text_end(*text)) : *text;
    text->size -= last.size + (found != NULL);
    return last;
}

/* Without any of `characters` at either end. */
static inline Text text_strip(Text text, const char *characters) {
    while (text.size && *text.at && strchr(characters, *text.at))
        text = text_after(text, 1);
    while (text.size && text.at[text.size - 1] && strchr(characters, text.at[text.size - 1]))
        text.size--;
    return text;
}
