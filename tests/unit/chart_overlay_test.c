#include <math.h>

#include "charts/chart.h"

static void add_line(Chart *chart, int axis, const char *label, const char *unit) {
    chart_label_axis(&chart->y[axis], label, unit);
    chart_new_series(chart, label, SERIES_LINE)->axis = axis;
}

static void test_each_series_keeps_its_unit_and_its_time(void) {
    g_autoptr(Chart) chart = chart_new(CHART_XY, "load", "Load");
    add_line(chart, 0, "Load", "%");
    chart->x.min = 0;
    chart->x.max = 1;
    chart_set_note(chart, "Means");
    g_autoptr(Chart) second = chart_new(CHART_XY, "gpu", "GPU");
    add_line(second, 0, "Frequency", "MHz");
    add_line(second, 1, "Busy", "%");
    chart_set_note(second, "An estimate");

    g_assert_true(chart_overlay(chart, second));
    const char *const units[] = {"%", "MHz", "%"};
    g_assert_cmpuint(chart->series->len, ==, G_N_ELEMENTS(units));
    for (guint i = 0; i < G_N_ELEMENTS(units); i++)
        g_assert_cmpstr(chart->y[((const Series *)chart->series->pdata[i])->axis].unit, ==,
                        units[i]);
    g_assert_cmpstr(chart->y[0].label, ==, "Value");
    g_assert_true(isnan(chart->x.min) && isnan(chart->x.max));
    g_assert_cmpstr(chart->note, ==, "Means. An estimate");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/overlay/units-and-time", test_each_series_keeps_its_unit_and_its_time);
    return g_test_run();
}
