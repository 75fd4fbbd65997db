#include "charts/mean_line.h"

#include <math.h>

#include "charts/thinning.h"

static void test_means_weigh_time_and_skip_gaps(void) {
    const ChartPoint steps[] = {{0.5, 4}, {1, 0}, {1.75, 8}, {2, NAN}, {4.5, 6}, {8.5, 6}};
    const ChartPoint wanted[] = {{0.5, 4}, {1, 2}, {2, NAN}, {4, 6}, {5, 6}, {8, 6}, {8.5, 6}};
    g_autoptr(Chart) chart = chart_new(CHART_XY, "", "");
    Series *series = chart_new_series(chart, "", SERIES_STEP);
    g_array_append_vals(series->points, steps, G_N_ELEMENTS(steps));
    g_autoptr(GArray) means = series_means(series, 1);
    g_assert_cmpmem(means->data, means->len * sizeof(ChartPoint), wanted, sizeof wanted);
}

/* 2,000 for a tenth of each period and else 400, so its lows and highs would average 1,200. */
static Chart *bursts(guint periods) {
    Chart *chart = chart_new(CHART_XY, "", "");
    Thinning thinning;
    thinning_start_stored(&thinning, chart, chart_new_series(chart, "", SERIES_STEP), 100);
    for (guint i = 0; i < periods; i++) {
        thinning_add(&thinning, 100.0 * i / periods, 2000);
        thinning_add(&thinning, 100.0 * (i + 0.1) / periods, 400);
    }
    thinning_add(&thinning, 100, 400);
    thinning_finish(&thinning);
    return chart;
}

static void test_a_barcode_gets_its_true_mean(void) {
    for (guint periods = 1000; periods <= 100000; periods *= 100) {
        g_autoptr(Chart) chart = bursts(periods);
        const Series *series = chart->series->pdata[0];
        g_assert_cmpint(series->thinned, ==, periods > 1000);
        g_assert_cmpfloat(chart_mean_width(chart, 1000), ==, 1);
        g_autoptr(GArray) means = series_means(series, 1);
        g_assert_cmpuint(means->len, ==, 101);
        for (guint i = 0; i < means->len; i++)
            g_assert_cmpfloat_with_epsilon(g_array_index(means, ChartPoint, i).y, 560, 1e-3);
    }
}

static void test_other_charts_stay_as_they_are(void) {
    g_autoptr(Chart) sparse = bursts(20);
    g_assert_cmpfloat(chart_mean_width(sparse, 1000), ==, 0);

    g_autoptr(Chart) marked = bursts(1000);
    series_add(chart_new_series(marked, "Late", SERIES_MARKS), 5, 2000);
    g_assert_cmpfloat(chart_mean_width(marked, 1000), ==, 0);

    g_autoptr(Chart) calm = chart_new(CHART_XY, "", "");
    Series *rising = chart_new_series(calm, "", SERIES_STEP);
    for (int i = 0; i < 5000; i++)
        series_add(rising, i, i);
    g_assert_cmpfloat(chart_mean_width(calm, 1000), ==, 0);

    g_autoptr(Chart) stored_without_means = bursts(1000);
    ((Series *)stored_without_means->series->pdata[0])->thinned = TRUE;
    g_assert_cmpfloat(chart_mean_width(stored_without_means, 1000), ==, 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/mean_line/weights", test_means_weigh_time_and_skip_gaps);
    g_test_add_func("/mean_line/barcode", test_a_barcode_gets_its_true_mean);
    g_test_add_func("/mean_line/others", test_other_charts_stay_as_they_are);
    return g_test_run();
}
