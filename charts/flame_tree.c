#include "charts/flame_tree.h"

#include <math.h>
#include <string.h>

#include "base/call_tree.h"
#include "base/names.h"
#include "base/order.h"
#include "base/pile.h"

struct FlameTree {
    CallTree calls; /* each labelled with its FlameFunction */
    /* Two levels: a name's id calls the ids of its libraries, which are the FlameFunctions. */
    CallTree functions;
    Names *texts;
    Pile weights; /* double, by node; so is `before`, which is empty unless it is differential */
    Pile before;
};

/* Lengthens the pile as needed. */
static double *weight_at(Pile *weights, FlameNode node) {
    while (weights->count <= node)
        *pile_add(weights, double) = 0;
    return pile_at(weights, double, node);
}

FlameTree *flame_tree_new(void) {
    FlameTree *tree = g_new(FlameTree, 1);
    *tree = (FlameTree){call_tree_start(), call_tree_start(), names_new()};
    return tree;
}

void flame_tree_free(FlameTree *tree) {
    if (!tree)
        return;
    call_tree_clear(&tree->calls);
    call_tree_clear(&tree->functions);
    names_free(tree->texts);
    pile_clear(&tree->weights);
    pile_clear(&tree->before);
    g_free(tree);
}

static NameId keep_text(FlameTree *tree, const char *text) {
    return text ? names_intern(tree->texts, text_of(text)) : NAME_NONE;
}

FlameFunction flame_tree_function(FlameTree *tree, const char *name, const char *library) {
    guint32 named = call_tree_call(&tree->functions, 0, keep_text(tree, name));
    return call_tree_call(&tree->functions, named, keep_text(tree, library));
}

/* NAME_NONE for callees that a finished graph had merged. */
static NameId name_of(const FlameTree *tree, FlameFunction function) {
    return call_tree_at(&tree->functions, call_tree_at(&tree->functions, function).caller).label;
}

FlameNode flame_tree_call_function(FlameTree *tree, FlameNode caller, FlameFunction function) {
    return call_tree_call(&tree->calls, caller, function);
}

FlameNode flame_tree_call(FlameTree *tree, FlameNode caller, const char *name,
                          const char *library) {
    return flame_tree_call_function(tree, caller, flame_tree_function(tree, name, library));
}

void flame_tree_add(FlameTree *tree, FlameNode node, double weight) {
    *weight_at(&tree->weights, node) += weight;
}

void flame_tree_add_before(FlameTree *tree, FlameNode node, double weight) {
    *weight_at(&tree->before, node) += weight;
}

/* Each node's weight with its callees'. */
static double *add_up(const FlameTree *tree, const Pile *weights) {
    double *sums = g_new0(double, call_tree_count(&tree->calls));
    for (FlameNode id = weights->count; id-- > 0;) {
        sums[id] += *pile_at(weights, double, id);
        if (id != FLAME_ROOT)
            sums[call_tree_at(&tree->calls, id).caller] += sums[id];
    }
    return sums;
}

typedef struct {
    double width; /* with its callees */
    double before;
} Extent;

/* Those of every node. */
typedef struct {
    const double *width;
    const double *before; /* NULL unless it is differential */
} Extents;

static Extent extent_of(Extents extents, FlameNode node) {
    return (Extent){extents.width[node], extents.before ? extents.before[node] : 0};
}

static gboolean is_wider(Extent extent, double cut) {
    return extent.width > cut || extent.before > cut;
}

/* The width up to which calls are merged, so that the rest are few enough. */
static double narrow_width(const FlameTree *tree, Extents extents) {
    Extent root = extent_of(extents, FLAME_ROOT);
    double whole = fmax(root.width, root.before);
    for (double cut = 0;; cut = fmax(2 * cut, whole / 1e6)) {
        guint wider = 0;
        for (FlameNode id = 1; id < call_tree_count(&tree->calls) && wider <= MAX_FLAME_CALLS; id++)
            wider += is_wider(extent_of(extents, id), cut);
        if (wider <= MAX_FLAME_CALLS || cut >= whole)
            return cut;
    }
}

/* A box that has no place yet. Calls are numbered from 1 as they are found; the root is 0. */
typedef struct {
    guint number;
    guint caller;
    guint merged; /* the number of the box for its narrow callees, or 0 */
    FlameFunction function;
    const char *name; /* NULL in such a box */
    const char *library;
    Extent extent;
} Call;

/* Calls of no width come first, where they have exactly their caller's start. */
static int by_caller_and_name(gconstpointer a, gconstpointer b) {
    const Call *first = a, *second = b;
    int order = ORDER(first->caller, second->caller);
    order = order ? order : ORDER(first->extent.width > 0, second->extent.width > 0);
    order = order ? order : ORDER(!first->name, !second->name);
    order = order ? order : g_strcmp0(first->name, second->name);
    return order ? order : g_strcmp0(first->library, second->library);
}

static guint add_call(GArray *calls, Call call) {
    call.number = calls->len;
    g_array_append_val(calls, call);
    return call.number;
}

static void merge_call(GArray *calls, guint caller, Extent extent) {
    guint merged = g_array_index(calls, Call, caller).merged;
    if (!merged) {
        merged = add_call(calls, (Call){.caller = caller});
        g_array_index(calls, Call, caller).merged = merged;
    }
    Extent *sum = &g_array_index(calls, Call, merged).extent;
    sum->width += extent.width;
    sum->before += extent.before;
}

/* Without the root. */
static GArray *calls_to_show(const FlameTree *tree, Extents extents) {
    double cut = narrow_width(tree, extents);
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(Call));
    add_call(calls, (Call){0});
    g_autofree guint *numbers = g_new0(guint, call_tree_count(&tree->calls));
    for (FlameNode id = 1; id < call_tree_count(&tree->calls); id++) {
        CallNode node = call_tree_at(&tree->calls, id);
        Extent extent = extent_of(extents, id);
        if ((node.caller != FLAME_ROOT && !numbers[node.caller]) || !is_wider(extent, 0))
            continue;
        if (!is_wider(extent, cut) || name_of(tree, node.label) == NAME_NONE) {
            merge_call(calls, numbers[node.caller], extent);
            continue;
        }
        NameId library = call_tree_at(&tree->functions, node.label).label;
        numbers[id] =
            add_call(calls, (Call){.caller = numbers[node.caller],
                                   .function = node.label,
                                   .name = names_text(tree->texts, name_of(tree, node.label)),
                                   .library = names_text(tree->texts, library),
                                   .extent = extent});
    }
    g_array_sort(g_array_remove_index(calls, 0), by_caller_and_name);
    return calls;
}

/* `places` are the categories so far, from 1, by FlameFunction. */
static guint category_of(Chart *chart, guint *places, const Call *call) {
    if (!call->name)
        return FLAME_NARROW;
    if (!places[call->function])
        places[call->function] = chart_add_function(chart, call->name, call->library) + 1;
    return places[call->function] - 1;
}

/* A caller whose callees are being placed. */
typedef struct {
    guint number;
    guint next_call;
    double next_start;
} Caller;

Chart *flame_tree_chart(const FlameTree *tree, const char *name, const char *title) {
    g_autofree double *widths = add_up(tree, &tree->weights);
    g_autofree double *before = tree->before.count ? add_up(tree, &tree->before) : NULL;
    g_autoptr(GArray) list = calls_to_show(tree, (Extents){widths, before});
    const Call *calls = (const Call *)list->data;
    g_autofree guint *first_call = g_new0(guint, list->len + 1);
    for (guint i = list->len; i-- > 0;)
        first_call[calls[i].caller] = i;

    Chart *chart = chart_new(CHART_FLAME, name, title);
    chart->x.min = 0;
    chart->x.max = widths[FLAME_ROOT];
    g_autofree guint *categories = g_new0(guint, call_tree_count(&tree->functions));
    g_autoptr(GArray) path = g_array_new(FALSE, TRUE, sizeof(Caller));
    for (g_array_set_size(path, 1); path->len;) {
        Caller *caller = &g_array_index(path, Caller, path->len - 1);
        if (caller->next_call == list->len || calls[caller->next_call].caller != caller->number) {
            g_array_set_size(path, path->len - 1);
            continue;
        }
        const Call *call = &calls[caller->next_call++];
        FlameBox box = {caller->next_start, call->extent.width,
                        before ? call->extent.width - call->extent.before : NAN, path->len - 1,
                        category_of(chart, categories, call)};
        g_array_append_val(chart->boxes, box);
        caller->next_start += box.width;
        g_array_append_vals(path, &(Caller){call->number, first_call[call->number], box.start}, 1);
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

static gpointer namesake_key(const FlameTree *tree, FlameNode caller, FlameFunction function) {
    return call_index_key(caller, name_of(tree, function));
}

/* Each caller's first callee of each name. */
static GHashTable *list_namesakes(const FlameTree *tree) {
    GHashTable *namesakes = call_index_new();
    for (FlameNode id = call_tree_count(&tree->calls); --id != FLAME_ROOT;) {
        CallNode node = call_tree_at(&tree->calls, id);
        g_hash_table_insert(namesakes, namesake_key(tree, node.caller, node.label),
                            GUINT_TO_POINTER(id));
    }
    return namesakes;
}

static FlameNode match_call(FlameTree *tree, GHashTable *namesakes, FlameNode caller,
                            FlameFunction function) {
    FlameNode node = call_tree_find(&tree->calls, caller, function);
    if (!node)
        node =
            GPOINTER_TO_UINT(g_hash_table_lookup(namesakes, namesake_key(tree, caller, function)));
    return node ? node : flame_tree_call_function(tree, caller, function);
}

/* Adds each box's own weight: its width, less its children's. A function that the tree lacks goes
 * to a namesake that it had before, if any. */
static void add_boxes(FlameTree *tree, const Chart *flame,
                      void (*add)(FlameTree *tree, FlameNode node, double weight)) {
    g_autoptr(GArray) path = g_array_new(FALSE, TRUE, sizeof(FlameNode));
    g_array_set_size(path, 1);
    g_autoptr(GHashTable) namesakes = list_namesakes(tree);
    g_autoptr(GArray) boxes = flame_boxes_depth_first(flame);
    for (guint i = 0; i < boxes->len; i++) {
        const FlameBox *box = &g_array_index(boxes, FlameBox, i);
        if (box->depth >= path->len)
            continue;
        FlameNode caller = g_array_index(path, FlameNode, box->depth);
        FlameFunction function =
            box->name < flame->categories->len
                ? flame_tree_function(tree, flame->categories->pdata[box->name],
                                      flame->libraries->pdata[box->name])
                : flame_tree_function(tree, NULL, NULL);
        FlameNode node = match_call(tree, namesakes, caller, function);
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
    add_boxes(tree, before, flame_tree_add_before);
    Chart *chart = flame_tree_chart(tree, after->name, after->title);
    chart_label_axis(&chart->x, after->x.label, after->x.unit);
    return chart;
}
