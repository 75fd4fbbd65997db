/* Builds the tree from libyaml's events, so that depth and aliases can be bounded as they come. */
#include <errno.h>
#include <yaml.h>

#include "base/error.h"
#include "base/files.h"
#include "pipeline/config/node.h"

enum { MAX_CONFIG_BYTES = 4 << 20, MAX_DEPTH = 32, MAX_NODES = 200000, MAX_TEXT_BYTES = 16 << 20 };

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    Text yaml;
    const char *file;
    GHashTable *anchors; /* name -> Node *, borrowed from the tree or from `merged` */
    GPtrArray *merged;   /* Node *: the values of << keys */
    const Node *title;   /* a document's first text, where a map was due */
    int nodes;
    size_t text_bytes;
} Loader;

/* libyaml's own message does not say which character it met. */
static const char *explain_stray(yaml_char_t character) {
    if (character == '\t')
        return "YAML is indented with spaces, not tabs";
    return character == '`' ? "remove the ``` lines, or quote text that starts with `" : NULL;
}

static gboolean next_event(Loader *loader, GError **error) {
    yaml_event_delete(&loader->event);
    const yaml_parser_t *parser = &loader->parser;
    if (yaml_parser_parse(&loader->parser, &loader->event))
        return TRUE;
    if (parser->error == YAML_READER_ERROR)
        return FAIL(error, ERROR_USAGE, "%s: %s at offset %zu; save the file as UTF-8",
                    loader->file, parser->problem, parser->problem_offset);
    const char *stray =
        parser->error == YAML_SCANNER_ERROR ? explain_stray(*parser->buffer.pointer) : NULL;
    if (stray)
        return FAIL(error, ERROR_USAGE, "%s:%zu:%zu: %s", loader->file, parser->mark.line + 1,
                    parser->mark.column + 1, stray);
    const char *no_break = text_find(loader->yaml, TEXT(":\u00a0"));
    if (no_break)
        return FAIL(error, ERROR_USAGE,
                    "%s: a no-break space follows the colon at offset %td; type a plain one",
                    loader->file, no_break - loader->yaml.at);
    if (loader->title)
        return node_fail(loader->title, error, "this line is no KEY: VALUE; start a title with #");
    return FAIL(error, ERROR_USAGE, "%s:%zu:%zu: %s%s%s", loader->file,
                parser->problem_mark.line + 1, parser->problem_mark.column + 1, parser->problem,
                parser->context ? " " : "", parser->context ? parser->context : "");
}

static Node *node_here(const Loader *loader, NodeKind kind, const char *text) {
    Node *node = node_new(kind, loader->file, text);
    node->line = (int)loader->event.start_mark.line + 1;
    node->column = (int)loader->event.start_mark.column + 1;
    return node;
}

static gboolean admit(Loader *loader, const Node *node, int depth, GError **error) {
    loader->text_bytes += node->text ? strlen(node->text) : 0;
    if (depth > MAX_DEPTH)
        return node_fail(node, error, "values are nested past the limit of %d levels", MAX_DEPTH);
    if (++loader->nodes > MAX_NODES || loader->text_bytes > MAX_TEXT_BYTES)
        return node_fail(
            node, error,
            "with its aliases expanded, the file is past the limit of %d values or %d MiB",
            MAX_NODES, MAX_TEXT_BYTES >> 20);
    return TRUE;
}

static Node *copy(Loader *loader, const Node *original, int depth, GError **error) {
    if (!admit(loader, original, depth, error))
        return NULL;
    g_autoptr(Node) node = node_new(original->kind, original->file, original->text);
    node->is_null = original->is_null;
    node->line = original->line;
    node->column = original->column;
    for (guint i = 0; i < original->keys->len + original->items->len; i++) {
        gboolean is_key = i < original->keys->len;
        Node *child = copy(loader,
                           is_key ? original->keys->pdata[i]
                                  : original->items->pdata[i - original->keys->len],
                           depth + 1, error);
        if (!child)
            return NULL;
        g_ptr_array_add(is_key ? node->keys : node->items, child);
    }
    return g_steal_pointer(&node);
}

static Node *read_node(Loader *loader, int depth, GError **error);

/* Adds the entries of a << key's map, or list of maps, that `map` does not have itself. */
static gboolean merge(Loader *loader, Node *map, const Node *from, GHashTable *seen,
                      GError **error) {
    if (from->kind == NODE_SCALAR)
        return node_fail(from, error, "<< takes a map");
    for (guint i = 0; i < from->items->len; i++) {
        if (from->kind == NODE_LIST) {
            if (!merge(loader, map, from->items->pdata[i], seen, error))
                return FALSE;
        } else if (g_hash_table_add(seen, ((Node *)from->keys->pdata[i])->text)) {
            g_autoptr(Node) key = copy(loader, from->keys->pdata[i], 0, error);
            Node *value = key ? copy(loader, from->items->pdata[i], 0, error) : NULL;
            if (!value)
                return FALSE;
            g_ptr_array_add(map->keys, g_steal_pointer(&key));
            g_ptr_array_add(map->items, value);
        }
    }
    return TRUE;
}

static gboolean read_entries(Loader *loader, Node *map, int depth, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const Node *inherited = NULL;
    while (next_event(loader, error)) {
        if (loader->event.type == YAML_MAPPING_END_EVENT)
            return !inherited || merge(loader, map, inherited, seen, error);
        Node *key = read_node(loader, depth + 1, error);
        if (!key)
            return FALSE;
        gboolean merges = key->kind == NODE_SCALAR && g_str_equal(key->text, "<<");
        g_ptr_array_add(merges ? loader->merged : map->keys, key);
        if (key->kind != NODE_SCALAR)
            return node_fail(key, error, "a key must be plain text");
        if (!g_hash_table_add(seen, key->text))
            return node_fail(key, error, "the key \"%s\" is given twice", key->text);
        Node *value = next_event(loader, error) ? read_node(loader, depth + 1, error) : NULL;
        if (!value)
            return FALSE;
        g_ptr_array_add(merges ? loader->merged : map->items, value);
        inherited = merges ? value : inherited;
    }
    return FALSE;
}

static gboolean read_items(Loader *loader, Node *list, int depth, GError **error) {
    while (next_event(loader, error)) {
        if (loader->event.type == YAML_SEQUENCE_END_EVENT)
            return TRUE;
        Node *item = read_node(loader, depth + 1, error);
        if (!item)
            return FALSE;
        g_ptr_array_add(list->items, item);
    }
    return FALSE;
}

static Node *read_alias(Loader *loader, int depth, GError **error) {
    const char *name = (const char *)loader->event.data.alias.anchor;
    const Node *original = g_hash_table_lookup(loader->anchors, name);
    if (original)
        return copy(loader, original, depth, error);
    g_autoptr(Node) place = node_here(loader, NODE_SCALAR, name);
    node_fail(place, error, "*%s names no anchor above it; quote text that starts with *", name);
    return NULL;
}

/* Reads the node that starts with the current event. */
static Node *read_node(Loader *loader, int depth, GError **error) {
    const yaml_event_t *event = &loader->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(loader, depth, error);
    g_autoptr(Node) node = NULL;
    const yaml_char_t *anchor = NULL;
    if (event->type == YAML_SCALAR_EVENT) {
        static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
        node = node_here(loader, NODE_SCALAR, (const char *)event->data.scalar.value);
        node->is_null = event->data.scalar.plain_implicit && g_strv_contains(nulls, node->text);
        anchor = event->data.scalar.anchor;
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        node = node_here(loader, NODE_LIST, NULL);
        anchor = event->data.sequence_start.anchor;
    } else {
        node = node_here(loader, NODE_MAP, NULL);
        anchor = event->data.mapping_start.anchor;
    }
    g_autofree char *name = g_strdup((const char *)anchor);
    if (!admit(loader, node, depth, error) ||
        (node->kind == NODE_LIST && !read_items(loader, node, depth, error)) ||
        (node->kind == NODE_MAP && !read_entries(loader, node, depth, error)))
        return NULL;
    if (name)
        g_hash_table_insert(loader->anchors, g_steal_pointer(&name), node);
    return g_steal_pointer(&node);
}

static Node *read_document(Loader *loader, GError **error) {
    g_autoptr(Node) root = NULL;
    while (next_event(loader, error)) {
        if (loader->event.type == YAML_STREAM_END_EVENT && !root) {
            root = node_here(loader, NODE_SCALAR, "");
            root->is_null = TRUE;
        }
        if (loader->event.type == YAML_STREAM_END_EVENT)
            return g_steal_pointer(&root);
        if (loader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        g_hash_table_remove_all(loader->anchors);
        g_autoptr(Node) node = next_event(loader, error) ? read_node(loader, 0, error) : NULL;
        if (!node || (root && !node->is_null &&
                      !node_fail(node, error, "a second YAML document starts here")))
            return NULL;
        if (!node->is_null)
            root = g_steal_pointer(&node);
        loader->title = root && root->kind == NODE_SCALAR && strchr(root->text, ' ') ? root : NULL;
    }
    return NULL;
}

Node *node_parse(Text yaml, const char *file, GError **error) {
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) merged = g_ptr_array_new_with_free_func((GDestroyNotify)node_free);
    Loader loader = {.yaml = yaml, .file = file, .anchors = anchors, .merged = merged};
    yaml_parser_initialize(&loader.parser);
    yaml_parser_set_input_string(&loader.parser, (const unsigned char *)yaml.at, yaml.size);
    Node *root = read_document(&loader, error);
    yaml_event_delete(&loader.event);
    yaml_parser_delete(&loader.parser);
    return root;
}

Node *node_load(const char *path, GError **error) {
    g_autofree char *bytes = g_malloc(MAX_CONFIG_BYTES + 1);
    FILE *file = file_open(path, "r");
    size_t size = file ? fread(bytes, 1, MAX_CONFIG_BYTES + 1, file) : 0;
    gboolean readable = file && !ferror(file);
    if (!readable)
        g_set_error(error, SPPIPE_ERROR, ERROR_USAGE, "cannot read %s: %s", path,
                    g_strerror(errno));
    else if (size > MAX_CONFIG_BYTES)
        g_set_error(error, SPPIPE_ERROR, ERROR_USAGE, "%s is past the limit of %d MiB", path,
                    MAX_CONFIG_BYTES >> 20);
    if (file)
        fclose(file);
    return readable && size <= MAX_CONFIG_BYTES ? node_parse((Text){bytes, size}, path, error)
                                                : NULL;
}
