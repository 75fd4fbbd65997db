#include "pipeline/config/spelling.h"

#include <string.h>

#include "base/edit_distance.h"
#include "stages/analyze/module.h"

/* A slip changes at most a third of a word. What both start with up to a dot, as in "frames.", is
 * no sign that the rest is alike. A word cut short is near as well. */
static gboolean is_near(const char *word, const char *name) {
    enum { SHORTEST_STEM = 3, MOST_EDITS = 3 };
    size_t family = strcspn(word, ".") + 1;
    if (strchr(word, '.') && g_ascii_strncasecmp(word, name, family) == 0) {
        word += family;
        name += family;
    }
    size_t length = strlen(word);
    return edit_distance(word, name) <= (int)CLAMP(MAX(length, strlen(name)) / 3, 1, MOST_EDITS) ||
           (length >= SHORTEST_STEM && g_ascii_strncasecmp(word, name, length) == 0);
}

char *spelling_complaint(const char *kind, const char *word, const char *const *known) {
    enum { MOST_LISTED = 24 };
    const char *nearest = NULL;
    guint count = 0;
    for (; known[count]; count++)
        if (is_near(word, known[count]) &&
            (!nearest || edit_distance(word, known[count]) < edit_distance(word, nearest)))
            nearest = known[count];
    if (nearest)
        return g_strdup_printf("unknown %s \"%s\"; did you mean \"%s\"?", kind, word, nearest);
    if (!count || count > MOST_LISTED)
        return g_strdup_printf("unknown %s \"%s\"", kind, word);
    g_autofree char *choices = g_strjoinv(", ", (char **)known);
    return g_strdup_printf("unknown %s \"%s\"; the choices are %s", kind, word, choices);
}

char *spelling_unknown_module(const char *word) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const Module *const *module = all_modules; *module; module++)
        g_strv_builder_add(builder, (*module)->name);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return spelling_complaint("module", word, (const char *const *)names);
}

static gboolean is_near_family(const char *word, const char *name) {
    g_autofree char *given = g_strndup(word, strcspn(word, "."));
    g_autofree char *known = g_strndup(name, strcspn(name, "."));
    return is_near(given, known);
}

char *spelling_unknown_metric(const char *word) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const char *dot = strchr(word, '.');
    for (const Module *const *module = all_modules; *module; module++) {
        for (const MetricInfo *info = (*module)->metrics; info && info->name; info++) {
            /* "user.*" is offered for "usr.score" as "user.score". */
            g_autoptr(GString) name = g_string_new(info->name);
            if (strchr(name->str, '*') && dot && !is_near_family(word, name->str))
                continue;
            g_string_replace(name, "*", dot && dot[1] ? dot + 1 : word, 1);
            g_strv_builder_add(builder, name->str);
        }
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return spelling_complaint("metric", word, (const char *const *)names);
}
