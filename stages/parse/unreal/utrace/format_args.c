#include "stages/parse/unreal/utrace/format_args.h"

#include "stages/parse/input/bytes.h"

enum { ARGUMENT_INTEGER = 1, ARGUMENT_REAL, ARGUMENT_STRING };
enum { MAX_TEXT_BYTES = 1024, DEFAULT_PRECISION = 6, MAX_PRECISION = 17 };

static gboolean append_string(GString *text, Text *values, size_t width) {
    Text string = {values->at, 0};
    guint64 unit = 0;
    while (bytes_take_number(values, width, &unit)) {
        if (!unit) {
            g_autofree char *utf8 = bytes_to_utf8(string, width);
            g_string_append(text, utf8);
            return TRUE;
        }
        string.size += width;
    }
    return FALSE;
}

static void append_real(GString *text, double value, Text conversion) {
    Text digits = conversion;
    text_take_until(&digits, '.');
    gint64 precision = DEFAULT_PRECISION;
    text_take_int(&digits, &precision);
    char letter = conversion.at[conversion.size - 1];
    g_autofree char *format = g_strdup_printf("%%.%d%c", (int)CLAMP(precision, 0, MAX_PRECISION),
                                              strchr("eEgG", letter) ? letter : 'f');
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(text, g_ascii_formatd(number, sizeof number, format, value));
}

static gboolean append_argument(GString *text, Text conversion, guint8 code, Text *values) {
    size_t width = code & 63;
    if (code >> 6 == ARGUMENT_STRING)
        return (width == 1 || width == 2) && append_string(text, values, width);
    guint64 bits = 0;
    if (!width || width > 8 || !bytes_take_number(values, width, &bits))
        return FALSE;
    char letter = conversion.at[conversion.size - 1];
    if (code >> 6 == ARGUMENT_REAL)
        append_real(text, bytes_real(bits, width), conversion);
    else if (letter == 'd' || letter == 'i')
        g_string_append_printf(text, "%" G_GINT64_FORMAT, bytes_signed(bits, width));
    else if (letter == 'X')
        g_string_append_printf(text, "%" G_GINT64_MODIFIER "X", bits);
    else if (letter == 'x' || letter == 'p')
        g_string_append_printf(text, "%" G_GINT64_MODIFIER "x", bits);
    else
        g_string_append_printf(text, "%" G_GUINT64_FORMAT, bits);
    return TRUE;
}

char *format_args_apply(const char *format, Text packed) {
    guint64 count = 0;
    Text codes = TEXT("");
    if (bytes_take_number(&packed, 1, &count))
        bytes_take(&packed, count, &codes);
    GString *text = g_string_new(NULL);
    while (*format && text->len < MAX_TEXT_BYTES) {
        Text conversion = {format,
                           *format == '%' ? strspn(format + 1, "-+ #.0123456789hlLzjt") + 2 : 1};
        guint64 code = 0;
        if (!format[conversion.size - 1])
            conversion.size--;
        if (text_equal(conversion, TEXT("%%")))
            g_string_append_c(text, '%');
        else if (conversion.size == 1 || !bytes_take_number(&codes, 1, &code) ||
                 !append_argument(text, conversion, (guint8)code, &packed))
            g_string_append_len(text, conversion.at, (gssize)conversion.size);
        format += conversion.size;
    }
    return g_string_free(text, FALSE);
}
