#include "pipeline/config/node.h"

#include "base/error.h"

Node *node_new(NodeKind kind, const char *file, const char *text) {
    Node *node = g_new(Node, 1);
    *node = (Node){.kind = kind,
                   .text = g_strdup(text),
                   .keys = g_ptr_array_new_with_free_func((GDestroyNotify)node_free),
                   .items = g_ptr_array_new_with_free_func((GDestroyNotify)node_free),
                   .file = g_intern_string(file)};
    return node;
}

void node_free(Node *node) {
    if (!node)
        return;
    g_free(node->text);
    g_free(node->unset_variable);
    g_ptr_array_unref(node->keys);
    g_ptr_array_unref(node->items);
    g_free(node);
}

static guint find_key(const Node *map, const char *key) {
    guint index = 0;
    while (index < map->keys->len &&
           !g_str_equal(((const Node *)map->keys->pdata[index])->text, key))
        index++;
    return index;
}

const Node *node_get(const Node *map, const char *key) {
    guint index = map ? find_key(map, key) : 0;
    const Node *value = map && index < map->keys->len ? map->items->pdata[index] : NULL;
    return value && !value->is_null ? value : NULL;
}

static void forget_places(Node *node) {
    node->line = 0;
    for (guint i = 0; i < node->keys->len; i++)
        forget_places(node->keys->pdata[i]);
    for (guint i = 0; i < node->items->len; i++)
        forget_places(node->items->pdata[i]);
}

/* Where the value under `key` is held, after adding an empty one if need be. */
static Node **slot_for(Node *parent, const char *key, const char *origin) {
    guint64 index = 0;
    if (parent->kind == NODE_LIST)
        return parent->items->len &&
                       g_ascii_string_to_unsigned(key, 10, 0, parent->items->len - 1, &index, NULL)
                   ? (Node **)&parent->items->pdata[index]
                   : NULL;
    parent->kind = NODE_MAP;
    parent->is_null = FALSE;
    index = find_key(parent, key);
    if (index == parent->keys->len) {
        g_ptr_array_add(parent->keys, node_new(NODE_SCALAR, origin, key));
        g_ptr_array_add(parent->items, node_new(NODE_MAP, origin, NULL));
    }
    return (Node **)&parent->items->pdata[index];
}

gboolean node_apply_setting(Node *root, const char *setting, GError **error) {
    enum { MAX_KEYS = 16 };
    const char *equals = strchr(setting, '=');
    if (!equals || equals == setting)
        return FAIL(error, ERROR_USAGE, "--set takes KEY=VALUE, not \"%s\"", setting);
    g_autofree char *path = text_to_utf8(text_between(setting, equals));
    g_autofree char *origin = g_strconcat("--set ", path, NULL);
    g_autoptr(Node) value = node_parse(text_of(equals + 1), origin, error);
    if (!value)
        return FALSE;
    forget_places(value);
    g_auto(GStrv) keys = g_strsplit(path, ".", MAX_KEYS);
    Node **slot = &root;
    for (char **key = keys; *key; key++)
        if (!(slot = slot_for(*slot, *key, origin)))
            return FAIL(error, ERROR_USAGE, "%s: the list has no item \"%s\"", origin, *key);
    node_free(*slot);
    *slot = g_steal_pointer(&value);
    return TRUE;
}

static gboolean substitute(const GMatchInfo *match, GString *result, gpointer data) {
    Node *node = data;
    g_autofree char *name = g_match_info_fetch(match, 1);
    const char *value = name && *name ? g_getenv(name) : "${";
    if (value)
        g_string_append(result, value);
    else if (!node->unset_variable)
        node->unset_variable = g_steal_pointer(&name);
    return FALSE;
}

void node_expand_variables(Node *node) {
    for (guint i = 0; i < node->items->len; i++)
        node_expand_variables(node->items->pdata[i]);
    if (node->kind != NODE_SCALAR || !strstr(node->text, "${"))
        return;
    g_autoptr(GRegex) variable = g_regex_new("\\$\\$\\{|\\$\\{(\\w+)\\}", G_REGEX_RAW, 0, NULL);
    g_autofree char *expanded =
        g_regex_replace_eval(variable, node->text, -1, 0, 0, substitute, node, NULL);
    g_free(node->text);
    node->text = g_utf8_make_valid(expanded, -1);
}

char *node_place(const Node *node) {
    return node->line ? g_strdup_printf("%s:%d:%d", node->file, node->line, node->column)
                      : g_strdup(node->file);
}

gboolean node_fail(const Node *node, GError **error, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *problem = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *place = node_place(node);
    return FAIL(error, ERROR_USAGE, "%s: %s", place, problem);
}

gboolean node_fail_from(const Node *node, GError **error, GError *cause) {
    g_autoptr(GError) owned = cause;
    return node_fail(node, error, "%s", owned->message);
}
