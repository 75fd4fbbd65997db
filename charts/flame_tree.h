/* Merges weighted call stacks by function, and lays them out as a CHART_FLAME. */
#pragma once

#include "charts/chart.h"

typedef struct FlameTree FlameTree;
typedef guint32 FlameNode;
typedef guint32 FlameFunction;

enum { FLAME_ROOT = 0 }; /* above the outermost callers; it is not drawn */
enum { MAX_FLAME_CALLS = 20000 };

FlameTree *flame_tree_new(void);
void flame_tree_free(FlameTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlameTree, flame_tree_free)

/* Finds or adds that callee. The texts are valid UTF-8 and are copied; `library` can be NULL. */
FlameNode flame_tree_call(FlameTree *tree, FlameNode caller, const char *name, const char *library);
/* The same in two steps, for a function that is called from many places. */
FlameFunction flame_tree_function(FlameTree *tree, const char *name, const char *library);
FlameNode flame_tree_call_function(FlameTree *tree, FlameNode caller, FlameFunction function);
/* Adds to the weight of the stack that ends at `node`; its callers follow. */
void flame_tree_add(FlameTree *tree, FlameNode node, double weight);
/* The same for the profile to compare with, in the same unit. It makes the graph differential:
 * widths are still those of flame_tree_add(), and each box has its change from this. */
void flame_tree_add_before(FlameTree *tree, FlameNode node, double weight);

/* Siblings are in order of name. Past MAX_FLAME_CALLS, each caller's narrowest callees are merged
 * into one box. The x axis runs to the whole weight, and the caller labels it. */
Chart *flame_tree_chart(const FlameTree *tree, const char *name, const char *title);

/* A differential graph of two finished ones. A library may have moved or been renamed in between,
 * so a function of `before` that `after` lacks is matched by its name alone. */
Chart *flame_chart_difference(const Chart *before, const Chart *after);

/* FlameBox: each is followed by all that lie on it, so depths alone give the tree. */
GArray *flame_boxes_depth_first(const Chart *chart);
