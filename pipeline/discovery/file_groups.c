#include "pipeline/discovery/file_groups.h"

#include "pipeline/config/labels.h"
#include "pipeline/discovery/run_folder.h"
#include "pipeline/message.h"

typedef struct {
    const RunFolder *folder;
    const Layout *layout;
    GArray *groups;
    GHashTable *by_labels; /* their values, joined -> RunFolder * */
    GPtrArray *misfits;    /* CaptureFile *, borrowed */
} Grouping;

static void file_group_clear(gpointer data) {
    g_tree_unref(((FileGroup *)data)->labels);
    run_folder_free(((FileGroup *)data)->folder);
}

static RunFolder *group_for(Grouping *grouping, const CaptureFile *file) {
    g_autoptr(GTree) labels = labels_new();
    g_autofree char *path = g_strjoin("/", grouping->folder->name, file->name, NULL);
    if (!layout_apply(grouping->layout, path, labels))
        return NULL;
    g_autoptr(GString) key = g_string_new(NULL);
    for (GTreeNode *node = g_tree_node_first(labels); node; node = g_tree_node_next(node))
        g_string_append_printf(key, "%s/", (const char *)g_tree_node_value(node));
    RunFolder *folder = g_hash_table_lookup(grouping->by_labels, key->str);
    if (!folder) {
        folder = run_folder_new(grouping->folder->root, grouping->folder->name);
        folder->label_file = g_strdup(grouping->folder->label_file);
        g_array_append_vals(grouping->groups, &(FileGroup){g_steal_pointer(&labels), folder}, 1);
        g_hash_table_insert(grouping->by_labels, g_strdup(key->str), folder);
    }
    return folder;
}

static void sort_files(Grouping *grouping, const GPtrArray *files, gboolean readable) {
    for (guint i = 0; i < files->len; i++) {
        RunFolder *group = group_for(grouping, files->pdata[i]);
        if (group)
            g_ptr_array_add(readable ? group->captures : group->unreadable,
                            capture_file_ref(files->pdata[i]));
        else
            g_ptr_array_add(grouping->misfits, files->pdata[i]);
    }
}

GArray *file_groups_find(Walk *walk, const RunFolder *folder, const Layout *layout) {
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(FileGroup));
    g_array_set_clear_func(groups, file_group_clear);
    /* Without an extension it is about folders, and a stray file beside them is no build. */
    const char *last = strrchr(layout->pattern, '/');
    if (!last || !strchr(last, '.'))
        return groups;
    g_autoptr(GHashTable) by_labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) misfits = g_ptr_array_new();
    Grouping grouping = {folder, layout, groups, by_labels, misfits};
    sort_files(&grouping, folder->captures, TRUE);
    sort_files(&grouping, folder->unreadable, FALSE);
    for (guint i = 0; groups->len && i < misfits->len; i++) {
        CaptureFile *file = misfits->pdata[i];
        if (file->format && file->format->role == ROLE_COMPANION) {
            for (guint j = 0; j < groups->len; j++)
                g_ptr_array_add(g_array_index(groups, FileGroup, j).folder->captures,
                                capture_file_ref(file));
            continue;
        }
        message("warning: %s does not fit the layout, so it is skipped", file->path);
        walk_skip(walk, file->path, "does not fit the layout");
    }
    return groups;
}
