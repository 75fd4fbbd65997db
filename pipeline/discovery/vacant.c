#include "pipeline/discovery/vacant.h"

#include "base/files.h"
#include "pipeline/config/labels.h"
#include "stages/store/results/run_result.h"

/* Under "{build}/{scenario}", a night can end before it has made a folder of the full depth. */
static gboolean fits_start(const Layout *layout, const char *name, GTree *labels) {
    const char *end = layout->pattern + strcspn(layout->pattern, "/");
    for (const char *at = name; *end && (at = strchr(at, '/')); at++)
        end += 1 + strcspn(end + 1, "/");
    g_autofree char *pattern = g_strndup(layout->pattern, end - layout->pattern);
    g_autoptr(Layout) start = layout_new(pattern, NULL);
    return start && layout_apply(start, name, labels);
}

static char *describe_contents(const Walk *walk, const char *name) {
    g_autofree char *folder = g_strconcat("/", name, "/", NULL);
    for (guint i = 0; i < walk->skipped->len; i++) {
        const KeyValue *file = &g_array_index(walk->skipped, KeyValue, i);
        const char *inside = g_strrstr(file->key, folder);
        if (inside)
            return g_strdup_printf("the folder holds no capture; %s: %s", inside + strlen(folder),
                                   file->value);
    }
    return g_strdup("the folder holds no capture");
}

GPtrArray *vacant_builds_find(const Walk *walk, const Layout *layout, char **labels,
                              const char *only) {
    GPtrArray *builds = g_ptr_array_new_with_free_func((GDestroyNotify)run_entry_free);
    const char *last = NULL;
    for (guint i = 0; layout && i < walk->vacant->len; i++) {
        const char *name = walk->vacant->pdata[i];
        /* Folders come after those inside them, which say more. */
        if (last && g_str_has_prefix(last, name) && last[strlen(name)] == '/')
            continue;
        g_autoptr(GTree) found = labels_new();
        if ((only && !path_matches(only, name)) || !fits_start(layout, name, found) ||
            !g_tree_lookup(found, "build"))
            continue;
        labels_add_pairs(found, labels, "--label", NULL);
        RunEntry entry = {.name = g_strdup(name),
                          .labels = g_steal_pointer(&found),
                          .failure = describe_contents(walk, name)};
        g_ptr_array_add(builds, g_memdup2(&entry, sizeof entry));
        last = name;
    }
    return builds;
}
