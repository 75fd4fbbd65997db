#include "stages/report/text/prose.h"

#include <string.h>

#include "stages/report/text/printable.h"

enum { NAME_WIDTH = 60 };

void prose_add_name(GString *prose, const char *name) {
    g_autofree char *printable = printable_within(name, NAME_WIDTH);
    g_string_append_printf(prose, PROSE_MARK "%s" PROSE_MARK, printable);
}

void prose_add_names(GString *prose, const GPtrArray *names, const char *last) {
    for (guint i = 0; i < names->len; i++) {
        if (i && i + 1 == names->len)
            g_string_append_printf(prose, " %s ", last);
        else if (i)
            g_string_append(prose, ", ");
        prose_add_name(prose, names->pdata[i]);
    }
}

void prose_add_count(GString *prose, guint count) {
    static const char *const words[] = {"no",   "one", "two",   "three", "four",
                                        "five", "six", "seven", "eight", "nine"};
    if (count < G_N_ELEMENTS(words))
        g_string_append(prose, words[count]);
    else
        g_string_append_printf(prose, "%u", count);
}

static const char *unit_in(const char *quantity) {
    return quantity + strcspn(quantity, " %");
}

/* A unit can be the user's own, too. */
static void add_quantity(GString *prose, const char *quantity) {
    const char *unit = unit_in(quantity);
    gboolean is_own = unit[strspn(unit, " %/°abcdefghijklmnopqrstuvwxyzBCGHJKMW")] != '\0';
    if (is_own)
        prose_add_name(prose, quantity);
    else
        g_string_append(prose, quantity);
}

void prose_add_range(GString *prose, char *low, char *high) {
    if (!g_str_equal(low, high)) {
        if (g_str_equal(unit_in(low), unit_in(high)))
            low[unit_in(low) - low] = '\0';
        add_quantity(prose, low);
        g_string_append(prose, " to ");
    }
    add_quantity(prose, high);
    g_free(low);
    g_free(high);
}

char *prose_plain(const char *prose) {
    GString *plain = g_string_new(prose);
    g_string_replace(plain, PROSE_MARK, "", 0);
    return g_string_free(plain, FALSE);
}
