#include "stages/parse/input/written_number.h"

#include <math.h>

#include "stages/parse/input/scan.h"

enum { MAX_NUMBER_BYTES = 63 };

typedef struct {
    char bytes[MAX_NUMBER_BYTES];
    size_t size;
} Plain;

static size_t copy_digits(Text *text, Plain *plain) {
    Text digits = text_take_digits(text);
    for (size_t i = 0; i < digits.size; i++)
        plain->bytes[plain->size++] = digits.at[i];
    return digits.size;
}

static gboolean take_group_mark(Text *text, char decimal_mark) {
    /* No-break spaces in UTF-8 and Latin-1, a thin space and a typographic apostrophe. */
    static const char *const marks[] = {".",      ",",    "'",      " ",     "\u202f",
                                        "\u00a0", "\xa0", "\u2009", "\u2019"};
    if (!text->size || *text->at == decimal_mark)
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(marks); i++)
        if (text_take(text, text_of(marks[i])))
            return TRUE;
    return FALSE;
}

Text written_number_take(Text *text) {
    const char *start = text->at;
    while (text_take_digits(text).size) {
        Text marked = *text;
        if (!take_group_mark(&marked, 0))
            break;
        size_t digits = text_take_digits(&(Text){marked.at, marked.size}).size;
        if (*text->at == ' ' ? digits == 3 : digits > 0)
            *text = marked;
    }
    return text_between(start, text->at);
}

/* Groups are of three digits; in India, all but the last are of two. */
static gboolean copy_whole_part(Text *text, char decimal_mark, Plain *plain) {
    gboolean leading_zero = text_starts(*text, TEXT("0"));
    size_t digits = copy_digits(text, plain);
    if (!take_group_mark(text, decimal_mark))
        return TRUE;
    if (leading_zero || !digits || digits > 3)
        return FALSE;
    for (;;) {
        digits = copy_digits(text, plain);
        if (!take_group_mark(text, decimal_mark))
            return digits == 3;
        if (digits != 3 && (digits != 2 || decimal_mark != '.'))
            return FALSE;
    }
}

/* Reads all of a short number such as "-12.5", with the decimal mark given and no exponent. Its
 * digits and the power of ten are exact doubles, so their quotient is the nearest double. */
static gboolean read_short(Text text, char mark, double *value) {
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    gboolean is_negative = text_take(&text, TEXT("-"));
    if (!text.size || text.size > G_N_ELEMENTS(powers))
        return FALSE;
    gint64 digits = 0;
    size_t decimals = 0;
    for (size_t at = 0; at < text.size; at++) {
        if ((guint8)(text.at[at] - '0') < 10)
            digits = digits * 10 + (text.at[at] - '0');
        else if (text.at[at] == mark && !decimals && at + 1 < text.size)
            decimals = text.size - at - 1;
        else
            return FALSE;
    }
    *value = (double)(is_negative ? -digits : digits) / powers[decimals];
    return TRUE;
}

static gboolean read_with(Text text, char decimal_mark, double *value) {
    if (read_short(text, decimal_mark, value))
        return TRUE;
    text = text_trim(text);
    if (text.size > MAX_NUMBER_BYTES)
        return FALSE;
    Plain plain = {.size = 0};
    if (text_take(&text, TEXT("-")) || text_take(&text, TEXT("\u2212")))
        plain.bytes[plain.size++] = '-';
    else
        text_take(&text, TEXT("+"));
    if (!copy_whole_part(&text, decimal_mark, &plain))
        return FALSE;
    if (text_take(&text, (Text){&decimal_mark, 1})) {
        plain.bytes[plain.size++] = '.';
        copy_digits(&text, &plain);
    }
    if (text.size && g_ascii_tolower(*text.at) != 'e')
        return FALSE;
    if (text.size)
        memcpy(plain.bytes + plain.size, text.at, text.size);
    return text_to_double((Text){plain.bytes, plain.size + text.size}, value);
}

NumberReadings written_number_readings(Text text) {
    NumberReadings readings;
    if (!read_with(text, '.', &readings.by_point))
        readings.by_point = NAN;
    if (!read_with(text, ',', &readings.by_comma))
        readings.by_comma = NAN;
    return readings;
}

gboolean written_number_read(Text text, DecimalMark mark, double *value) {
    if (mark == DECIMAL_EITHER || mark == DECIMAL_NEITHER) {
        gboolean has_comma = text_find(text, TEXT(",")) != NULL;
        mark = has_comma == (mark == DECIMAL_EITHER) ? DECIMAL_COMMA : DECIMAL_POINT;
    }
    if (mark != DECIMAL_UNKNOWN)
        return read_with(text, mark == DECIMAL_POINT ? '.' : ',', value) ||
               read_with(text, mark == DECIMAL_POINT ? ',' : '.', value);
    NumberReadings readings = written_number_readings(text);
    *value = isnan(readings.by_point) ? readings.by_comma : readings.by_point;
    return !isnan(*value) && (isnan(readings.by_comma) || readings.by_comma == *value);
}
