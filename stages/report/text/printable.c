#include "stages/report/text/printable.h"

#include <math.h>
#include <string.h>

enum { CONTROL_PICTURES = 0x2400, REPLACEMENT = 0xFFFD };

static gunichar printable_letter(gunichar letter) {
    if (letter < ' ')
        return CONTROL_PICTURES + letter;
    gboolean breaks_or_reverses_line =
        (letter >= 0x2028 && letter <= 0x202E) || (letter >= 0x2066 && letter <= 0x2069);
    gboolean outside_xml = letter == 0xFFFE || letter == 0xFFFF;
    return g_unichar_iscntrl(letter) || breaks_or_reverses_line || outside_xml ? REPLACEMENT
                                                                               : letter;
}

char *printable_text(const char *text) {
    const char *at = text;
    while (g_ascii_isprint(*at))
        at++;
    if (!*at)
        return g_strdup(text);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (at = valid; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(printable, printable_letter(g_utf8_get_char(at)));
    return g_string_free(printable, FALSE);
}

static guint letter_width(const char *at) {
    if ((guint8)*at < 0x80)
        return 1;
    gunichar letter = g_utf8_get_char(at);
    return g_unichar_iszerowidth(letter) ? 0 : g_unichar_iswide(letter) ? 2 : 1;
}

guint printable_width(const char *text) {
    guint width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += letter_width(text);
    return width;
}

static char *elided(const char *text, guint max_width) {
    g_autofree char *whole = printable_text(text);
    guint rest = printable_width(whole);
    if (rest <= max_width)
        return g_steal_pointer(&whole);
    const char *at = whole;
    guint head = 0;
    for (; head + letter_width(at) < max_width / 2; at = g_utf8_next_char(at))
        head += letter_width(at);
    int head_bytes = (int)(at - whole);
    for (rest -= head; *at && head + 1 + rest > max_width; at = g_utf8_next_char(at))
        rest -= letter_width(at);
    return g_strdup_printf("%.*s…%s", head_bytes, whole, at);
}

char *printable_within(const char *text, guint max_width) {
    char *line = elided(text, max_width);
    glong max_letters = 2L * max_width; /* combining marks take no width */
    if (g_utf8_strlen(line, -1) > max_letters)
        *g_utf8_offset_to_pointer(line, max_letters) = '\0';
    return line;
}

void append_column(GString *line, const char *printable, guint width, gboolean right_aligned) {
    int padding = (int)(width - printable_width(printable));
    int before = right_aligned ? padding : 0;
    g_string_append_printf(line, "%*s%s%*s", before, "", printable, padding - before + COLUMN_GAP,
                           "");
}

void append_table(GString *text, const char *const *cells, guint rows, guint columns,
                  guint max_cell_width) {
    g_autoptr(GPtrArray) shown = g_ptr_array_new_with_free_func(g_free);
    g_autofree guint *widths = g_new0(guint, columns);
    for (guint i = 0; i < rows * columns; i++) {
        g_ptr_array_add(shown, printable_within(cells[i], max_cell_width));
        widths[i % columns] = MAX(widths[i % columns], printable_width(shown->pdata[i]));
    }
    for (guint row = 0; row < rows; row++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (guint column = 0; column < columns; column++)
            append_column(line, shown->pdata[row * columns + column], widths[column], FALSE);
        g_string_append_printf(text, "%s\n", g_strchomp(line->str));
    }
}

double round_to_digits(double value, int digits) {
    double size = fabs(value);
    if (!(size > 1e-12 && size < 1e15))
        return value;
    double scale = pow(10, fmax(digits - 1 - floor(log10(size)), 0));
    return round(value * scale) / scale;
}

char *name_with_unit(const char *name, const char *unit) {
    return unit && *unit ? g_strdup_printf("%s (%s)", name, unit) : g_strdup(name);
}

int decimals_for(double value, const char *unit) {
    static const struct {
        const char *unit;
        int decimals;
    } units[] = {{"%", 2},       {"ms", 2},  {"s", 3},       {"MHz", 1}, {"kHz", 0},
                 {"KiB", 0},     {"MiB", 1}, {"MiB/min", 1}, {"fps", 1}, {"°C", 1},
                 {"Mcycles", 1}, {"mW", 2},  {"mJ", 2}};
    for (guint i = 0; unit && i < G_N_ELEMENTS(units); i++)
        if (strcmp(unit, units[i].unit) == 0)
            return units[i].decimals;
    double size = fabs(value);
    return size == floor(size) ? 0 : size >= 1 ? 2 : size >= 0.01 ? 4 : MAX_DECIMALS;
}
