#include "charts/flame_tree.h"

#include <math.h>
#include <string.h>

enum { THINNEST_SHARE = 4000 }; /* under half a pixel */

typedef struct {
    FlameNode id;
    FlameNode caller;
    const char *name; /* from FlameTree.names, so equal names have one address */
    double weight;
    double before;
} CallNode;

struct FlameTree {
    GPtrArray *nodes; /* CallNode *, by id: a caller comes before its callees */
    GHashTable *index;
    GStringChunk *names;
    gboolean differential;
};

static guint hash_node(gconstpointer key) {
    const CallNode *node = key;
    return g_direct_hash(node->name) * 31 + node->caller * 0x9e3779b1U;
}

static gboolean equal_nodes(gconstpointer a, gconstpointer b) {
    const CallNode *first = a;
    const CallNode *second = b;
    return first->caller == second->caller && first->name == second->name;
}

FlameTree *flame_tree_new(void) {
    FlameTree *tree = g_new(FlameTree, 1);
    *tree = (FlameTree){g_ptr_array_new_with_free_func(g_free),
                        g_hash_table_new(hash_node, equal_nodes), g_string_chunk_new(16384)};
    g_ptr_array_add(tree->nodes, g_new0(CallNode, 1));
    return tree;
}

void flame_tree_free(FlameTree *tree) {
    if (!tree)
        return;
    g_hash_table_unref(tree->index);
    g_ptr_array_unref(tree->nodes);
    g_string_chunk_free(tree->names);
    g_free(tree);
}

FlameNode flame_tree_call(FlameTree *tree, FlameNode caller, const char *name) {
    CallNode wanted = {tree->nodes->len, caller, g_string_chunk_insert_const(tree->names, name)};
    CallNode *node = g_hash_table_lookup(tree->index, &wanted);
    if (!node) {
        node = g_memdup2(&wanted, sizeof wanted);
        g_ptr_array_add(tree->nodes, node);
        g_hash_table_add(tree->index, node);
    }
    return node->id;
}

void flame_tree_add(FlameTree *tree, FlameNode node, double weight) {
    ((CallNode *)tree->nodes->pdata[node])->weight += weight;
}

void flame_tree_add_before(FlameTree *tree, FlameNode node, double weight) {
    ((CallNode *)tree->nodes->pdata[node])->before += weight;
    tree->differential = TRUE;
}

typedef struct {
    double width; /* with its callees */
    double before;
    double next_start; /* of its next callee */
    guint32 level;     /* 0 at FLAME_ROOT */
} Extent;

static Extent *measure(const FlameTree *tree) {
    Extent *extents = g_new0(Extent, tree->nodes->len);
    for (FlameNode id = tree->nodes->len; id-- > 0;) {
        const CallNode *node = tree->nodes->pdata[id];
        extents[id].width += node->weight;
        extents[id].before += node->before;
        if (id != FLAME_ROOT) {
            extents[node->caller].width += extents[id].width;
            extents[node->caller].before += extents[id].before;
        }
    }
    return extents;
}

/* A node's caller has a lower id than it has, so this also puts parents before their children. */
static int by_caller_and_name(gconstpointer a, gconstpointer b) {
    const CallNode *first = *(CallNode *const *)a;
    const CallNode *second = *(CallNode *const *)b;
    if (first->caller != second->caller)
        return first->caller < second->caller ? -1 : 1;
    return strcmp(first->name, second->name);
}

static guint category_of(Chart *chart, GHashTable *categories, const char *name) {
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(categories, name));
    if (!place) {
        place = chart_add_category(chart, name) + 1;
        g_hash_table_insert(categories, (gpointer)name, GUINT_TO_POINTER(place));
    }
    return place - 1;
}

Chart *flame_tree_chart(const FlameTree *tree, const char *name, const char *title) {
    g_autofree Extent *extents = measure(tree);
    double whole = extents[FLAME_ROOT].width;
    g_autoptr(GPtrArray) visible = g_ptr_array_new();
    for (FlameNode id = 1; id < tree->nodes->len; id++)
        if (extents[id].width > whole / THINNEST_SHARE)
            g_ptr_array_add(visible, tree->nodes->pdata[id]);
    g_ptr_array_sort(visible, by_caller_and_name);

    Chart *chart = chart_new(CHART_FLAME, name, title);
    chart->x.min = 0;
    chart->x.max = whole;
    g_autoptr(GHashTable) categories = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < visible->len; i++) {
        const CallNode *node = visible->pdata[i];
        Extent *own = &extents[node->id];
        Extent *caller = &extents[node->caller];
        FlameBox box = {caller->next_start, own->width,
                        tree->differential ? own->width - own->before : NAN, caller->level,
                        category_of(chart, categories, node->name)};
        g_array_append_val(chart->boxes, box);
        own->next_start = box.start;
        own->level = caller->level + 1;
        caller->next_start += box.width;
    }
    return chart;
}
