#include "pipeline/config/trim_keys.h"

#include "pipeline/config/spelling.h"
#include "pipeline/config/values.h"

gboolean read_trim(const Node *node, Trim *trim, GError **error) {
    const Node *to = node_get(node, "to");
    if (!read_map(node, KEYS("start", "end", "marker", "until", "from", "to"), error) ||
        !read_duration(node_get(node, "start"), &trim->start_ns, error) ||
        !read_duration(node_get(node, "end"), &trim->end_ns, error) ||
        !read_text(node_get(node, "marker"), &trim->marker, error) ||
        !read_text(node_get(node, "until"), &trim->until, error) ||
        !read_duration(node_get(node, "from"), &trim->from_ns, error) ||
        !read_duration(to, &trim->to_ns, error))
        return FALSE;
    if (to && trim->to_ns <= MAX(trim->from_ns, trim->start_ns))
        return node_fail(to, error, "to must be later than %s; both count from the beginning",
                         trim->start_ns > trim->from_ns ? "start" : "from");
    return trim->marker || !trim->until ||
           node_fail(node, error, "until needs a marker to start from");
}

static gboolean read_phase(const Node *name, const Node *trim, GArray *phases, GError **error) {
    if (!*name->text || strpbrk(name->text, "*\n"))
        return node_fail(name, error, "a phase's name is one line, not empty, with no *");
    NamedTrim phase = {name->text};
    if (!trim->is_null && !read_trim(trim, &phase.trim, error))
        return FALSE;
    if (!trim_is_set(&phase.trim))
        return node_fail(name, error,
                         "the phase %s needs its time, such as {marker: NAME} or "
                         "{from: 30s, to: 90s}",
                         name->text);
    g_array_append_val(phases, phase);
    return TRUE;
}

gboolean read_phases(const Node *node, GArray **phases, GError **error) {
    enum { MAX_PHASES = 64 };
    if (!node || !read_map(node, NULL, error))
        return !node;
    if (node->keys->len > MAX_PHASES)
        return node_fail(node, error, "there are more phases than the limit of %d", MAX_PHASES);
    *phases = g_array_new(FALSE, FALSE, sizeof(NamedTrim));
    for (guint i = 0; i < node->keys->len; i++)
        if (!read_phase(node->keys->pdata[i], node->items->pdata[i], *phases, error))
            return FALSE;
    return TRUE;
}

char *complaint_of_unknown_phase(const char *name, const GPtrArray *known) {
    if (!known->len)
        return g_strdup_printf("the phase %s needs to be defined under the key \"phases\"", name);
    g_autofree const char **names = g_new0(const char *, known->len + 1);
    memcpy(names, known->pdata, known->len * sizeof *names);
    return spelling_complaint("phase", name, names);
}
