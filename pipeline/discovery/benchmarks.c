#include "pipeline/discovery/benchmarks.h"

#include "pipeline/config/labels.h"
#include "stages/parse/parse.h"

char *benchmark_name(const GPtrArray *recordings) {
    for (guint i = 0; i < recordings->len; i++) {
        const GPtrArray *files = recordings->pdata[i];
        const char *path = ((const CaptureFile *)files->pdata[files->len - 1])->name;
        const char *slash = strrchr(path, '/');
        const char *name = slash ? slash + 1 : path;
        const char *mark = g_strrstr(name, "_iter");
        if (mark && mark > name && g_ascii_isdigit(mark[strlen("_iter")]))
            return g_strndup(name, mark - name);
    }
    return NULL;
}

static void make_scenario(RunEntry *entry, const char *benchmark) {
    g_autoptr(GTree) shared = entry->labels;
    entry->labels = labels_new();
    for (GTreeNode *node = g_tree_node_first(shared); node; node = g_tree_node_next(node))
        g_tree_insert(entry->labels, g_strdup(g_tree_node_key(node)),
                      g_strdup(g_tree_node_value(node)));
    const char *given = g_tree_lookup(shared, "scenario");
    const char *above = given && *given                  ? given
                        : g_tree_lookup(shared, "build") ? NULL
                                                         : entry->origin;
    g_tree_insert(entry->labels, g_strdup("scenario"),
                  above ? g_strjoin("/", above, benchmark, NULL) : g_strdup(benchmark));
}

void benchmarks_tell_apart(const GPtrArray *entries, const GPtrArray *names) {
    g_autoptr(GHashTable) first = g_hash_table_new(g_str_hash, g_str_equal); /* by folder */
    g_autoptr(GHashTable) mixed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len; i++) {
        const RunEntry *entry = entries->pdata[i];
        char *name = names->pdata[i];
        char *other = g_hash_table_lookup(first, entry->origin);
        if (name && !other) {
            g_hash_table_insert(first, entry->origin, name);
        } else if (name && !g_str_equal(name, other)) {
            g_hash_table_add(mixed, name);
            g_hash_table_add(mixed, other);
        }
    }
    for (guint i = 0; i < entries->len; i++)
        if (names->pdata[i] && g_hash_table_contains(mixed, names->pdata[i]))
            make_scenario(entries->pdata[i], names->pdata[i]);
}
