#include "pipeline/config/labels.h"

#include <yaml.h>

#include "base/error.h"
#include "base/order.h"
#include "base/output_file.h"
#include "pipeline/config/values.h"

GTree *labels_new(void) {
    return g_tree_new_full(order_keys_by_bytes, NULL, g_free, g_free);
}

GTree *labels_copy(GTree *labels) {
    GTree *copy = labels_new();
    for (GTreeNode *node = g_tree_node_first(labels); node; node = g_tree_node_next(node))
        g_tree_insert(copy, g_strdup(g_tree_node_key(node)), g_strdup(g_tree_node_value(node)));
    return copy;
}

gboolean labels_add(GTree *labels, const char *key, const char *value, const char *origin,
                    GError **error) {
    g_autofree char *valid_key = g_utf8_make_valid(key, -1);
    g_autofree char *valid_value = g_utf8_make_valid(value, -1);
    const char *known = g_tree_lookup(labels, valid_key);
    if (known && !g_str_equal(known, valid_value))
        return FAIL(error, ERROR_USAGE, "the label %s is \"%s\", but %s says \"%s\"", valid_key,
                    known, origin, valid_value);
    g_tree_insert(labels, g_steal_pointer(&valid_key), g_steal_pointer(&valid_value));
    return TRUE;
}

gboolean labels_add_pairs(GTree *labels, char **pairs, const char *flag, GError **error) {
    for (; pairs && *pairs; pairs++) {
        g_auto(GStrv) parts = g_strsplit(*pairs, "=", 2);
        if (g_strv_length(parts) != 2 || !*parts[0] || !*parts[1])
            return FAIL(error, ERROR_USAGE, "%s takes KEY=VALUE, not \"%s\"", flag, *pairs);
        if (!labels_add(labels, parts[0], parts[1], flag, error))
            return FALSE;
    }
    return TRUE;
}

gboolean labels_add_file(GTree *labels, const char *path, GError **error) {
    g_autoptr(Node) root = node_load(path, error);
    if (!root || (!root->is_null && !read_map(root, NULL, error)))
        return FALSE;
    for (guint i = 0; i < root->keys->len; i++) {
        const Node *node = root->items->pdata[i];
        const char *value = "";
        if (!node->is_null && (!read_text(node, &value, error) ||
                               !labels_add(labels, ((const Node *)root->keys->pdata[i])->text,
                                           value, "run.yaml", error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_pair(gpointer key, gpointer value, gpointer document) {
    enum { ROOT = 1 };
    int key_node = yaml_document_add_scalar(document, NULL, key, -1, YAML_ANY_SCALAR_STYLE);
    int value_node =
        yaml_document_add_scalar(document, NULL, value, -1, YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    yaml_document_append_mapping_pair(document, ROOT, key_node, value_node);
    return FALSE;
}

gboolean labels_write_file(GTree *labels, const char *path, GError **error) {
    g_autoptr(OutputFile) file = output_file_new(path, error);
    FILE *stream = file ? output_file_stream(file, error) : NULL;
    if (!stream)
        return FALSE;
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, TRUE, TRUE);
    yaml_document_add_mapping(&document, NULL, YAML_BLOCK_MAPPING_STYLE);
    g_tree_foreach(labels, add_pair, &document);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output_file(&emitter, stream);
    yaml_emitter_set_unicode(&emitter, TRUE);
    yaml_emitter_set_width(&emitter, -1);
    /* Labels are UTF-8, so only the stream can fail, and the commit reports that. */
    yaml_emitter_dump(&emitter, &document);
    yaml_emitter_delete(&emitter);
    return output_file_commit(file, error);
}
