#include "base/call_tree.h"

/* Stacks that share their starts, end inside each other and come again. */
static void test_each_callee_is_one_node(void) {
    enum { STACKS = 2000, MOST_DEPTH = 7, LABELS = 3, SEED = 1 };
    g_autoptr(GRand) chance = g_rand_new_with_seed(SEED);
    g_auto(CallTree) tree = call_tree_start();
    g_autofree guint32 *expected = g_new0(guint32, STACKS * MOST_DEPTH * LABELS);
    guint32 count = 1;
    for (int stack = 0; stack < STACKS; stack++) {
        guint32 caller = 0;
        for (int depth = g_rand_int_range(chance, 0, MOST_DEPTH); depth > 0; depth--) {
            guint32 label = g_rand_int_range(chance, 0, LABELS);
            guint32 *callee = &expected[caller * LABELS + label];
            g_assert_cmpuint(call_tree_find(&tree, caller, label), ==, *callee);
            *callee = *callee ? *callee : count++;
            g_assert_cmpuint(call_tree_call(&tree, caller, label), ==, *callee);
            g_assert_cmpuint(call_tree_at(&tree, *callee).caller, ==, caller);
            g_assert_cmpuint(call_tree_at(&tree, *callee).label, ==, label);
            caller = *callee;
        }
    }
    g_assert_cmpuint(call_tree_count(&tree), ==, count);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/call_tree/each_callee_is_one_node", test_each_callee_is_one_node);
    return g_test_run();
}
