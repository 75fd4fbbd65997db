#include "charts/thinning.h"

#include <math.h>

static void test_sparse_is_exact(void) {
    const ChartPoint points[] = {{0, 5}, {10, -1}, {20, NAN}, {30, 7}, {30, 2}, {100, 2}};
    g_autoptr(Chart) chart = chart_new(CHART_XY, "c", "C");
    Series *series = chart_new_series(chart, "s", SERIES_STEP);
    Thinning thinning;
    thinning_start(&thinning, series, 0, 100, 50);
    for (guint i = 0; i < G_N_ELEMENTS(points); i++)
        thinning_add(&thinning, points[i].x, points[i].y);
    thinning_finish(&thinning);
    g_assert_cmpmem(series->points->data, series->points->len * sizeof *points, points,
                    sizeof points);
    g_assert_false(series->thinned);
}

static void test_dense_keeps_extremes_and_gaps(void) {
    g_autoptr(Chart) chart = chart_new(CHART_XY, "c", "C");
    Series *series = chart_new_series(chart, "s", SERIES_LINE);
    Thinning thinning;
    thinning_start(&thinning, series, 0, 10000, 10);
    for (int x = 0; x < 10000; x++)
        thinning_add(&thinning, x, x == 1234 ? 99 : x == 1235 ? -99 : x / 2000 == 2 ? NAN : x % 7);
    thinning_finish(&thinning);

    int spikes = 0;
    int gaps = 0;
    const ChartPoint *points = (const ChartPoint *)series->points->data;
    for (guint i = 0; i < series->points->len; i++) {
        spikes += fabs(points[i].y) == 99;
        gaps += isnan(points[i].y) != 0;
        g_assert_true(i == 0 || points[i - 1].x < points[i].x);
    }
    g_assert_cmpint(spikes, ==, 2);
    g_assert_cmpint(gaps, >, 0);
    g_assert_cmpuint(series->points->len, <=, 30);
    g_assert_true(series->thinned);
}

static void add_noise(Thinning *thinning, guint count) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < count; i++)
        thinning_add(thinning, 3 + i * 0.01, g_rand_double(random));
    thinning_finish(thinning);
}

static void test_exact_up_to_a_limit(void) {
    g_autoptr(Chart) chart = chart_new(CHART_XY, "c", "C");
    for (guint count = 1000; count <= 1001; count++) {
        Series *series = chart_new_series(chart, "s", SERIES_STEP);
        Thinning thinning;
        thinning_start_aligned(&thinning, series, 10, 30, 1000);
        add_noise(&thinning, count);
        g_assert_cmpint(series->points->len == count, ==, count == 1000);
        g_assert_cmpfloat(series->stretch, ==, count == 1000 ? 0 : 0.5);
    }
}

static void test_twice_equals_once(void) {
    g_autoptr(Chart) chart = chart_new(CHART_XY, "c", "C");
    Series *once = chart_new_series(chart, "once", SERIES_STEP);
    Series *fine = chart_new_series(chart, "fine", SERIES_STEP);
    Series *twice = chart_new_series(chart, "twice", SERIES_STEP);
    Thinning thinning;
    thinning_start_aligned(&thinning, once, 10, 7, 0);
    add_noise(&thinning, 1000);
    thinning_start_aligned(&thinning, fine, 10, 50, 200);
    add_noise(&thinning, 1000);
    thinning_start_aligned(&thinning, twice, 10, 7, 0);
    for (guint i = 0; i < fine->points->len; i++)
        thinning_add(&thinning, g_array_index(fine->points, ChartPoint, i).x,
                     g_array_index(fine->points, ChartPoint, i).y);
    thinning_finish(&thinning);
    g_assert_cmpmem(once->points->data, once->points->len * sizeof(ChartPoint), twice->points->data,
                    twice->points->len * sizeof(ChartPoint));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/thinning/sparse-is-exact", test_sparse_is_exact);
    g_test_add_func("/thinning/dense-keeps-extremes-and-gaps", test_dense_keeps_extremes_and_gaps);
    g_test_add_func("/thinning/exact-up-to-a-limit", test_exact_up_to_a_limit);
    g_test_add_func("/thinning/twice-equals-once", test_twice_equals_once);
    return g_test_run();
}
