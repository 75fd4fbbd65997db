/* A YAML document as a tree that remembers where each value was written. */
#pragma once

#include "base/text.h"

typedef enum { NODE_SCALAR, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    char *text;           /* a scalar's */
    gboolean is_null;     /* nothing was written, or ~ or null */
    GPtrArray *keys;      /* Node *: a map's, all scalars, none twice */
    GPtrArray *items;     /* Node *: a list's items, or a map's values */
    char *unset_variable; /* the first ${NAME} in `text` that the environment lacks */
    const char *file;     /* interned */
    int line;             /* from 1; 0 for a value from the command line */
    int column;
};

/* `file` names the text in messages. An empty document is a null scalar. */
Node *node_parse(Text yaml, const char *file, GError **error);
Node *node_load(const char *path, GError **error);
Node *node_new(NodeKind kind, const char *file, const char *text);
void node_free(Node *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Node, node_free)

/* A map's value; NULL when the key is absent or null, or `map` is NULL or no map. */
const Node *node_get(const Node *map, const char *key);

/* Applies "a.b=VALUE", where VALUE is YAML, and a number picks an item of a list. */
gboolean node_apply_setting(Node *root, const char *setting, GError **error);
/* Replaces each ${NAME} in the values by the environment's. $${ stands for a plain ${. */
void node_expand_variables(Node *node);

/* "FILE:LINE:COLUMN", or the flag that gave the value. */
char *node_place(const Node *node);
/* Sets a usage error that starts with the node's file, line and column. Returns FALSE. */
gboolean node_fail(const Node *node, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The same, with the message of a failure that has no place. Frees `cause`. */
gboolean node_fail_from(const Node *node, GError **error, GError *cause);
