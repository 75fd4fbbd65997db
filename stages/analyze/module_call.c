#include "stages/analyze/module_call.h"

#include "base/error.h"
#include "base/text.h"

static void module_call_free(gpointer data) {
    ModuleCall *call = data;
    g_free(call->name);
    g_strfreev(call->parameters);
    g_free(call);
}

/* Splits at the commas outside parentheses, and drops empty items. NULL when they do not pair. */
static char **split_items(Text text) {
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    const char *start = text.at;
    int depth = 0;
    for (const char *at = text.at; at <= text_end(text) && depth >= 0; at++) {
        if (at < text_end(text) && (*at != ',' || depth)) {
            depth += (*at == '(') - (*at == ')');
            continue;
        }
        g_autofree char *item = text_to_utf8(text_trim(text_between(start, at)));
        if (*item)
            g_strv_builder_add(items, item);
        start = at + 1;
    }
    return depth ? NULL : g_strv_builder_end(items);
}

static gboolean add_call(GPtrArray *calls, const char *item, GError **error) {
    Text rest = text_of(item);
    gboolean has_parameters = strchr(item, '(') != NULL;
    Text name = text_trim(text_take_until(&rest, '('));
    char **parameters = NULL;
    if (!has_parameters || text_ends(rest, TEXT(")")))
        parameters = split_items((Text){rest.at, rest.size - has_parameters});
    if (!parameters)
        return FAIL(error, ERROR_USAGE, "text follows the parameters in \"%s\"", item);
    ModuleCall *call = g_new(ModuleCall, 1);
    *call = (ModuleCall){text_to_utf8(name), parameters};
    g_ptr_array_add(calls, call);
    return TRUE;
}

static gboolean add_calls(GPtrArray *calls, const char *text, GError **error) {
    g_auto(GStrv) items = split_items(text_of(text));
    if (!items)
        return FAIL(error, ERROR_USAGE, "the parentheses do not pair up in \"%s\"", text);
    if (!*items)
        return FAIL(error, ERROR_USAGE, "no module is named");
    for (char **item = items; *item; item++)
        if (!add_call(calls, *item, error))
            return FALSE;
    return TRUE;
}

GPtrArray *module_calls_parse(const char *text, GError **error) {
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func(module_call_free);
    return add_calls(calls, text, error) ? g_steal_pointer(&calls) : NULL;
}
