#include "charts/flame_tree.h"

#include <math.h>
#include <string.h>

#include "base/order.h"

/* Texts are from FlameTree.names, so equal ones have one address. */
typedef struct CallNode {
    FlameNode id;
    FlameNode caller;
    const char *name; /* NULL for callees that a finished graph had merged */
    const char *library;
    struct CallNode *namesake; /* the caller's next callee of this name, in another library */
    double weight;
    double before;
} CallNode;

struct FlameTree {
    GPtrArray *nodes;  /* CallNode *, by id: a caller comes before its callees */
    GHashTable *index; /* by caller and name */
    GStringChunk *names;
    gboolean differential;
    FlameNode settled; /* nodes below this also take their namesakes from other libraries */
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

static const char *keep_text(FlameTree *tree, const char *text) {
    return text ? g_string_chunk_insert_const(tree->names, text) : NULL;
}

FlameNode flame_tree_call(FlameTree *tree, FlameNode caller, const char *name,
                          const char *library) {
    CallNode wanted = {tree->nodes->len, caller, keep_text(tree, name), keep_text(tree, library)};
    CallNode *first = g_hash_table_lookup(tree->index, &wanted);
    for (const CallNode *node = first; node; node = node->namesake)
        if (node->library == wanted.library)
            return node->id;
    if (first && first->id < tree->settled)
        return first->id;
    CallNode *node = g_memdup2(&wanted, sizeof wanted);
    g_ptr_array_add(tree->nodes, node);
    if (first) {
        node->namesake = first->namesake;
        first->namesake = node;
    } else {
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

static gboolean is_wider(const Extent *extent, double cut) {
    return extent->width > cut || extent->before > cut;
}

/* The width up to which calls are merged, so that the rest are few enough. */
static double narrow_width(const FlameTree *tree, const Extent *extents) {
    double whole = fmax(extents[FLAME_ROOT].width, extents[FLAME_ROOT].before);
    for (double cut = 0;; cut = fmax(2 * cut, whole / 1e6)) {
        guint wider = 0;
        for (FlameNode id = 1; id < tree->nodes->len; id++)
            wider += is_wider(&extents[id], cut);
        if (wider <= MAX_FLAME_CALLS || cut >= whole)
            return cut;
    }
}

/* A box that has no place yet. */
typedef struct {
    CallNode node;
    Extent extent;
} Call;

/* Calls of no width come first, where they have exactly their caller's start. */
static int by_caller_and_name(gconstpointer a, gconstpointer b) {
    const Call *first = a, *second = b;
    int order = ORDER(first->node.caller, second->node.caller);
    order = order ? order : ORDER(first->extent.width > 0, second->extent.width > 0);
    order = order ? order : ORDER(!first->node.name, !second->node.name);
    order = order ? order : g_strcmp0(first->node.name, second->node.name);
    return order ? order : g_strcmp0(first->node.library, second->node.library);
}

static GArray *calls_to_show(const FlameTree *tree, const Extent *extents) {
    double cut = narrow_width(tree, extents);
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(Call));
    g_autofree gboolean *shown = g_new0(gboolean, tree->nodes->len);
    g_autofree guint *merged = g_new0(guint, tree->nodes->len); /* by caller: in `calls`, from 1 */
    shown[FLAME_ROOT] = TRUE;
    for (FlameNode id = 1; id < tree->nodes->len; id++) {
        const CallNode *node = tree->nodes->pdata[id];
        if (!shown[node->caller] || !is_wider(&extents[id], 0))
            continue;
        shown[id] = node->name && is_wider(&extents[id], cut);
        if (shown[id]) {
            g_array_append_vals(calls, &(Call){*node, extents[id]}, 1);
            continue;
        }
        if (!merged[node->caller])
            merged[node->caller] = g_array_append_vals(calls, &(Call){{id, node->caller}}, 1)->len;
        Extent *sum = &g_array_index(calls, Call, merged[node->caller] - 1).extent;
        sum->width += extents[id].width;
        sum->before += extents[id].before;
    }
    g_array_sort(calls, by_caller_and_name);
    return calls;
}

static guint category_of(Chart *chart, GHashTable *categories, const CallNode *node) {
    if (!node->name)
        return FLAME_NARROW;
    g_autofree char *key = g_strdup_printf("%p %p", node->name, node->library);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(categories, key));
    if (!place) {
        place = chart_add_function(chart, node->name, node->library) + 1;
        g_hash_table_insert(categories, g_steal_pointer(&key), GUINT_TO_POINTER(place));
    }
    return place - 1;
}

/* A caller whose callees are being placed. */
typedef struct {
    FlameNode node;
    guint next_call;
    double next_start;
} Caller;

Chart *flame_tree_chart(const FlameTree *tree, const char *name, const char *title) {
    g_autofree Extent *extents = measure(tree);
    g_autoptr(GArray) list = calls_to_show(tree, extents);
    const Call *calls = (const Call *)list->data;
    g_autofree guint *first_call = g_new0(guint, tree->nodes->len);
    for (guint i = list->len; i-- > 0;)
        first_call[calls[i].node.caller] = i;

    Chart *chart = chart_new(CHART_FLAME, name, title);
    chart->x.min = 0;
    chart->x.max = extents[FLAME_ROOT].width;
    g_autoptr(GHashTable) categories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) path = g_array_new(FALSE, TRUE, sizeof(Caller));
    for (g_array_set_size(path, 1); path->len;) {
        Caller *caller = &g_array_index(path, Caller, path->len - 1);
        if (caller->next_call == list->len ||
            calls[caller->next_call].node.caller != caller->node) {
            g_array_set_size(path, path->len - 1);
            continue;
        }
        const Call *call = &calls[caller->next_call++];
        FlameBox box = {caller->next_start, call->extent.width,
                        tree->differential ? call->extent.width - call->extent.before : NAN,
                        path->len - 1, category_of(chart, categories, &call->node)};
        g_array_append_val(chart->boxes, box);
        caller->next_start += box.width;
        g_array_append_vals(path, &(Caller){call->node.id, first_call[call->node.id], box.start},
                            1);
    }
    return chart;
}

static int by_start(gconstpointer a, gconstpointer b) {
    return ORDER(((const FlameBox *)a)->start, ((const FlameBox *)b)->start);
}

/* A capture.db of version 1 has them caller by caller. The sort is stable. */
GArray *flame_boxes_depth_first(const Chart *chart) {
    GArray *boxes = g_array_copy(chart->boxes);
    g_array_sort(boxes, by_start);
    return boxes;
}

/* Adds each box's own weight: its width, less its children's. */
static void add_boxes(FlameTree *tree, const Chart *flame,
                      void (*add)(FlameTree *tree, FlameNode node, double weight)) {
    g_autoptr(GArray) path = g_array_new(FALSE, TRUE, sizeof(FlameNode));
    g_array_set_size(path, 1);
    g_autoptr(GArray) boxes = flame_boxes_depth_first(flame);
    for (guint i = 0; i < boxes->len; i++) {
        const FlameBox *box = &g_array_index(boxes, FlameBox, i);
        if (box->depth >= path->len)
            continue;
        FlameNode caller = g_array_index(path, FlameNode, box->depth);
        FlameNode node = box->name < flame->categories->len
                             ? flame_tree_call(tree, caller, flame->categories->pdata[box->name],
                                               flame->libraries->pdata[box->name])
                             : flame_tree_call(tree, caller, NULL, NULL);
        add(tree, node, box->width);
        if (box->depth)
            add(tree, caller, -box->width);
        g_array_set_size(path, box->depth + 1);
        g_array_append_val(path, node);
    }
}

Chart *flame_chart_difference(const Chart *before, const Chart *after) {
    g_autoptr(FlameTree) tree = flame_tree_new();
    add_boxes(tree, after, flame_tree_add);
    tree->settled = tree->nodes->len;
    add_boxes(tree, before, flame_tree_add_before);
    Chart *chart = flame_tree_chart(tree, after->name, after->title);
    chart_label_axis(&chart->x, after->x.label, after->x.unit);
    return chart;
}
