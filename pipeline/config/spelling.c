#include "pipeline/config/spelling.h"

#include <string.h>

#include "stages/analyze/module.h"

enum { LONGEST_COMPARED = 64 };

/* Edits between two words, where swapping neighbours is one and letter case is none. */
static int distance(const char *a, const char *b) {
    int a_size = (int)strnlen(a, LONGEST_COMPARED);
    int b_size = (int)strnlen(b, LONGEST_COMPARED);
    int edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (int i = 0; i <= a_size; i++) {
        for (int j = 0; j <= b_size; j++) {
            if (!i || !j) {
                edits[i][j] = i + j;
                continue;
            }
            int replaced =
                edits[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            edits[i][j] = MIN(replaced, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = MIN(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a_size][b_size];
}

char *spelling_complaint(const char *kind, const char *word, const char *const *known) {
    const char *nearest = *known;
    for (; *known; known++)
        if (distance(word, *known) < distance(word, nearest))
            nearest = *known;
    if (!nearest)
        return g_strdup_printf("unknown %s \"%s\"", kind, word);
    return g_strdup_printf("unknown %s \"%s\"; did you mean \"%s\"?", kind, word, nearest);
}

char *spelling_unknown_module(const char *word) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const Module *const *module = all_modules; *module; module++)
        g_strv_builder_add(builder, (*module)->name);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return spelling_complaint("module", word, (const char *const *)names);
}

char *spelling_unknown_metric(const char *word) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const char *dot = strchr(word, '.');
    for (const Module *const *module = all_modules; *module; module++) {
        for (const MetricInfo *info = (*module)->metrics; info && info->name; info++) {
            /* "user.*" is offered for "usr.score" as "user.score". */
            g_autoptr(GString) name = g_string_new(info->name);
            g_string_replace(name, "*", dot && dot[1] ? dot + 1 : word, 1);
            g_strv_builder_add(builder, name->str);
        }
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return spelling_complaint("metric", word, (const char *const *)names);
}
