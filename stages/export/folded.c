#include "stages/export/folded.h"

#include "stages/export/sampled_event.h"

/* Stacks that differ only in addresses make one line, so they are merged into a tree of names. */
typedef struct {
    guint32 parent; /* 0 for a thread */
    NameId name;
    gint64 weight;
} NameNode;

typedef struct {
    const Profile *profile;
    GArray *nodes;   /* NameNode, from 1 */
    GHashTable *ids; /* parent and name -> the node */
    GArray *path;    /* NameId, the innermost first */
} Tree;

static guint hash_pair(gconstpointer key) {
    return (guint)(GPOINTER_TO_SIZE(key) * 0x9e3779b97f4a7c15U >> 32);
}

static guint32 child_of(Tree *tree, guint32 parent, NameId name) {
    gpointer key = GSIZE_TO_POINTER((guint64)parent << 32 | name);
    guint32 id = GPOINTER_TO_UINT(g_hash_table_lookup(tree->ids, key));
    if (!id) {
        NameNode node = {parent, name};
        id = tree->nodes->len;
        g_array_append_val(tree->nodes, node);
        g_hash_table_insert(tree->ids, key, GUINT_TO_POINTER(id));
    }
    return id;
}

static void add_sample(Tree *tree, NameId thread, const StackSample *sample) {
    GArray *path = g_array_set_size(tree->path, 0);
    for (StackId id = sample->stack; id != STACK_EMPTY; id = profile_caller(tree->profile, id))
        g_array_append_vals(path, &profile_leaf(tree->profile, id)->function, 1);
    guint32 id = child_of(tree, 0, thread);
    for (guint i = path->len; i-- > 0;)
        id = child_of(tree, id, g_array_index(path, NameId, i));
    NameNode *node = &g_array_index(tree->nodes, NameNode, id);
    node->weight += MIN(sample->weight, G_MAXINT64 - node->weight);
}

static void write_line(Tree *tree, guint32 leaf, GString *line, FILE *stream) {
    const NameNode *nodes = (const NameNode *)tree->nodes->data;
    GArray *path = g_array_set_size(tree->path, 0);
    for (guint32 id = leaf; id; id = nodes[id].parent)
        g_array_append_vals(path, &nodes[id].name, 1);
    g_string_truncate(line, 0);
    for (guint i = path->len; i-- > 0;) {
        size_t start = line->len;
        g_string_append(
            line, names_text(tree->profile->source->store->names, g_array_index(path, NameId, i)));
        /* The format has no escapes. */
        for (char *at = line->str + start; (at = strpbrk(at, ";\r\n")); at++)
            *at = *at == ';' ? ':' : ' ';
        if (i == path->len - 1)
            g_strdelimit(line->str, " ", '_');
        g_string_append_c(line, i ? ';' : ' ');
    }
    fprintf(stream, "%s%" G_GINT64_FORMAT "\n", line->str, nodes[leaf].weight);
}

gboolean export_folded(Store *store, const char *event, FILE *stream, GError **error) {
    const Profile *profile = store_main_profile(store);
    int chosen = sampled_event_find(profile, event, error);
    if (chosen < 0)
        return FALSE;
    g_autoptr(GArray) nodes = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(NameNode)), 1);
    g_autoptr(GHashTable) ids = g_hash_table_new(hash_pair, NULL);
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(NameId));
    Tree tree = {profile, nodes, ids, path};
    for (guint i = 0; i < profile->source->tasks->all->len; i++) {
        const Task *task = profile->source->tasks->all->pdata[i];
        g_auto(SpoolCursor) cursor = spool_cursor(profile_samples(profile, task));
        for (const StackSample *sample; (sample = spool_next(&cursor));)
            if (sample->event == chosen)
                add_sample(&tree, store_thread(store, task_thread_at(task, sample->ts_ns))->name,
                           sample);
    }
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint32 id = 1; id < nodes->len; id++)
        if (g_array_index(nodes, NameNode, id).weight)
            write_line(&tree, id, line, stream);
    return store_check(store, error);
}
