/* Labels from a run's path, by a pattern such as "{scenario}/{build}" or "{device}_{scenario}". */
#pragma once

#include <glib.h>

typedef struct {
    char *pattern;
    GRegex *regex;
    GPtrArray *keys; /* char *, one for each group */
} Layout;

/* A label takes as little as it can, within one folder's name. So does *, which gives no label. */
Layout *layout_new(const char *pattern, GError **error);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/* Adds the labels of a UTF-8 path. FALSE when it does not fit. */
gboolean layout_apply(const Layout *layout, const char *path, GTree *labels);
