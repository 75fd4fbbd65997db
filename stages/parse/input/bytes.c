#include "stages/parse/input/bytes.h"

char *bytes_to_utf8(Text text, size_t width) {
    if (!text.size)
        return g_strdup("");
    if (width == 1)
        return text_to_utf8((Text){text.at, strnlen(text.at, text.size)});
    GString *utf8 = g_string_new(NULL);
    guint64 unit = 0;
    while (bytes_take_number(&text, 2, &unit) && unit) {
        guint64 next = text.size >= 2 ? bytes_number(text.at, 2) : 0;
        if (unit >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10) {
            unit = 0x10000 + ((unit & 0x3ff) << 10 | (next & 0x3ff));
            text = text_after(text, 2);
        }
        g_string_append_unichar(utf8, g_unichar_validate((gunichar)unit) ? (gunichar)unit : 0xfffd);
    }
    return g_string_free(utf8, FALSE);
}
