#include "base/call_tree.h"

/* A branch's key is its caller and its label, packed into the pointer itself. */
G_STATIC_ASSERT(sizeof(gpointer) == sizeof(CallNode));

gpointer call_index_key(guint32 caller, guint32 label) {
    return GSIZE_TO_POINTER((guint64)caller << 32 | label);
}

static guint hash_key(gconstpointer key) {
    return (guint)(GPOINTER_TO_SIZE(key) * 0x9e3779b97f4a7c15U >> 32);
}

GHashTable *call_index_new(void) {
    return g_hash_table_new(hash_key, NULL);
}

CallTree call_tree_start(void) {
    CallTree tree = {g_array_new(FALSE, FALSE, sizeof(CallNode)), call_index_new()};
    g_array_append_vals(tree.nodes, &(CallNode){0}, 1);
    return tree;
}

void call_tree_close(CallTree *tree) {
    g_clear_pointer(&tree->branches, g_hash_table_unref);
}

void call_tree_clear(CallTree *tree) {
    call_tree_close(tree);
    g_clear_pointer(&tree->nodes, g_array_unref);
}

/* A stack that leaves the known ones adds a chain of nodes, and only the first needs hashing. */
guint32 call_tree_find(const CallTree *tree, guint32 caller, guint32 label) {
    if (caller + 1 == call_tree_count(tree))
        return 0;
    CallNode next = call_tree_at(tree, caller + 1);
    if (next.caller == caller && next.label == label)
        return caller + 1;
    return GPOINTER_TO_UINT(g_hash_table_lookup(tree->branches, call_index_key(caller, label)));
}

guint32 call_tree_call(CallTree *tree, guint32 caller, guint32 label) {
    guint32 node = call_tree_find(tree, caller, label);
    if (node)
        return node;
    node = call_tree_count(tree);
    g_array_append_vals(tree->nodes, &(CallNode){caller, label}, 1);
    if (node != caller + 1)
        g_hash_table_insert(tree->branches, call_index_key(caller, label), GUINT_TO_POINTER(node));
    return node;
}
