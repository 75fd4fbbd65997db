#include "base/batches.h"

#include "base/parallel.h"

enum { BATCHES = 500, BORROWING_EVERY = 7 };

typedef struct {
    guint number;
    guint square;
} Batch;

typedef struct {
    guint filled; /* atomic */
    guint merged;
} Progress;

static gpointer batch_new(void) {
    return g_new0(Batch, 1);
}

static BatchEnd fill(gpointer data, gpointer stream) {
    guint number = ((Batch *)data)->number = g_atomic_int_add(&((Progress *)stream)->filled, 1);
    return number == BATCHES - 1      ? BATCH_LAST
           : number % BORROWING_EVERY ? BATCH_FULL
                                      : BATCH_BORROWS;
}

/* Some take long, so that later ones are done first. */
static void decode(gpointer data, G_GNUC_UNUSED gpointer decoder) {
    Batch *batch = data;
    if (batch->number % 5 == 0)
        g_usleep(100);
    batch->square = batch->number * batch->number;
}

static void merge(gpointer data, gpointer target) {
    const Batch *batch = data;
    Progress *progress = target;
    g_assert_cmpuint(batch->square, ==, progress->merged * progress->merged);
    if (progress->merged++ % BORROWING_EVERY == 0)
        g_assert_cmpuint(g_atomic_int_get(&progress->filled), ==, progress->merged);
}

static void merges_in_order(gconstpointer threads) {
    static const BatchSteps steps = {batch_new, g_free, batch_new, g_free, fill, decode, merge};
    Progress progress = {0};
    parallel_set_limit(GPOINTER_TO_INT(threads));
    batches_run(&steps, &progress, &progress);
    g_assert_cmpuint(progress.merged, ==, BATCHES);
}

static void runs_divide_the_threads(void) {
    static const guint each[] = {4, 2, 1, 1, 1, 1};
    parallel_set_limit(5);
    for (guint i = 0; i < G_N_ELEMENTS(each); i++) {
        parallel_begin_run();
        g_assert_cmpuint(parallel_threads(), ==, each[i]);
    }
    for (guint i = 0; i < G_N_ELEMENTS(each); i++)
        parallel_end_run();
    g_assert_cmpuint(parallel_threads(), ==, 4);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/batches/one-thread", GINT_TO_POINTER(1), merges_in_order);
    g_test_add_data_func("/batches/two-threads", GINT_TO_POINTER(2), merges_in_order);
    g_test_add_data_func("/batches/many-threads", GINT_TO_POINTER(64), merges_in_order);
    g_test_add_func("/parallel/share", runs_divide_the_threads);
    return g_test_run();
}
