/* A tree of calls in which no two callees of a caller have one label. Node 0 is the root, and a
 * caller's number is below its callees'. */
#pragma once

#include <glib.h>

typedef struct {
    guint32 caller;
    guint32 label;
} CallNode;

typedef struct {
    GArray *nodes;        /* CallNode */
    GHashTable *branches; /* the nodes that do not come straight after their caller */
} CallTree;

CallTree call_tree_start(void);
void call_tree_clear(CallTree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallTree, call_tree_clear)

/* 0 when there is no such callee. */
guint32 call_tree_find(const CallTree *tree, guint32 caller, guint32 label);
/* Finds or adds it. */
guint32 call_tree_call(CallTree *tree, guint32 caller, guint32 label);
/* Frees what only those two need. */
void call_tree_close(CallTree *tree);

static inline guint32 call_tree_count(const CallTree *tree) {
    return tree->nodes->len;
}

static inline CallNode call_tree_at(const CallTree *tree, guint32 node) {
    return g_array_index(tree->nodes, CallNode, node);
}

/* A table whose keys are a caller and a label, and need no memory of their own. */
GHashTable *call_index_new(void);
gpointer call_index_key(guint32 caller, guint32 label);
