#include "pipeline/config/quoting.h"

char *quote_for_config(const char *text) {
    /* Other readers of YAML take these words, and what starts with a digit, for other types. */
    if (g_regex_match_simple("^(?!(null|true|false|yes|no|on|off|y|n)$)(\\.\\./|[a-z_/])[\\w./-]*$",
                             text, G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0) &&
        g_str_is_ascii(text))
        return g_strdup(text);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *quoted = g_string_new("\"");
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (letter == '"' || letter == '\\')
            g_string_append_printf(quoted, "\\%c", *at);
        else if (letter == ' ' || (g_unichar_isgraph(letter) && !g_unichar_isspace(letter)))
            g_string_append_unichar(quoted, letter);
        else
            g_string_append_printf(quoted, "\\U%08X", letter);
    }
    g_string_replace(quoted, "${", "$${", 0);
    return g_string_free(g_string_append_c(quoted, '"'), FALSE);
}
