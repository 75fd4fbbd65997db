#include "stages/analyze/trim.h"

#include "base/interval.h"

char *trim_describe(const Trim *trim) {
    GString *text = g_string_new(NULL);
    if (trim->marker)
        g_string_append_printf(text, ", marker: %s", trim->marker);
    if (trim->until)
        g_string_append_printf(text, ", until: %s", trim->until);
    if (trim->start_ns)
        g_string_append_printf(text, ", start: %.9gs", (double)trim->start_ns / NS_PER_S);
    if (trim->end_ns)
        g_string_append_printf(text, ", end: %.9gs", (double)trim->end_ns / NS_PER_S);
    if (trim->from_ns)
        g_string_append_printf(text, ", from: %.9gs", (double)trim->from_ns / NS_PER_S);
    if (trim->to_ns)
        g_string_append_printf(text, ", to: %.9gs", (double)trim->to_ns / NS_PER_S);
    return g_string_free(text->len ? g_string_erase(text, 0, 2) : g_string_assign(text, "none"),
                         FALSE);
}
