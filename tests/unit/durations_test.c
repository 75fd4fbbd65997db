#include "stages/analyze/trace/durations.h"

#include "base/order.h"

typedef struct {
    int count;
    gint64 least_ns;
    int spread_ns;
} Case;

static void percentiles_equal_a_sort(gconstpointer data) {
    static const int percents[DURATION_PERCENTILES] = {50, 95, 99};
    const Case *given = data;
    g_autoptr(Scratch) scratch = scratch_new(g_get_tmp_dir());
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(gint64));
    Durations durations = {0};
    for (int i = 0; i < given->count; i++) {
        gint64 duration_ns = given->least_ns + g_rand_int_range(random, 0, given->spread_ns);
        g_array_append_val(sorted, duration_ns);
        durations_add(&durations, scratch, duration_ns);
    }
    gint64 found_ns[DURATION_PERCENTILES];
    durations_percentiles(&durations, scratch, found_ns);
    durations_clear(&durations);
    g_array_sort(sorted, order_leading_int64);
    for (int i = 0; i < DURATION_PERCENTILES; i++)
        g_assert_cmpint(found_ns[i], ==,
                        g_array_index(sorted, gint64, (given->count * percents[i] + 99) / 100 - 1));
}

int main(int argc, char **argv) {
    static const Case few = {1000, 0, G_MAXINT32};
    static const Case few_alike = {1000, 7, 3};
    static const Case one = {1, 7, 3};
    static const Case many = {200000, 0, G_MAXINT32};
    static const Case many_alike = {200000, G_GINT64_CONSTANT(1) << 40, 3};
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/durations/few", &few, percentiles_equal_a_sort);
    g_test_add_data_func("/durations/few-alike", &few_alike, percentiles_equal_a_sort);
    g_test_add_data_func("/durations/one", &one, percentiles_equal_a_sort);
    g_test_add_data_func("/durations/many", &many, percentiles_equal_a_sort);
    g_test_add_data_func("/durations/many-alike", &many_alike, percentiles_equal_a_sort);
    return g_test_run();
}
