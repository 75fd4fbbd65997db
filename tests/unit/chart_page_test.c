/* Charts too large for a page are reduced, and keep what matters. */
#include <glib/gstdio.h>
#include <string.h>

#include "charts/flame_tree.h"
#include "stages/report/html/pages.h"

static char *page_of(const Chart *chart) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "chart.html", NULL);
    char *text = NULL;
    g_assert_true(report_chart_page(chart, NULL, path, NULL));
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_unlink(path);
    g_rmdir(folder);
    return text;
}

static void test_many_points(void) {
    g_autoptr(Chart) chart = chart_new(CHART_XY, "load", "Load");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int line = 0; line < 4; line++) {
        Series *series = chart_new_series(chart, "cpu", SERIES_STEP);
        for (int i = 0; i < 100000; i++)
            series_add(series, i * 0.0361234567,
                       line == 2 && i == 54321 ? 777.25 : g_rand_double(random));
    }
    g_autofree char *page = page_of(chart);
    g_assert_cmpuint(strlen(page), <, 5000000);
    g_assert_nonnull(strstr(page, ",777.25,"));
    g_assert_nonnull(strstr(page, "\"stretch\":0.25,"));
}

static void test_many_frames(void) {
    g_autoptr(FlameTree) tree = flame_tree_new();
    FlameNode root = flame_tree_call(tree, FLAME_ROOT, "wide_root", "libgame.so");
    flame_tree_add(tree, root, 10000);
    for (int i = 0; i < 30000; i++) {
        g_autofree char *name = g_strdup_printf("narrow_leaf%d", i);
        flame_tree_add(tree, flame_tree_call(tree, root, name, NULL), 1);
    }
    g_autoptr(Chart) chart = flame_tree_chart(tree, "flame", "Flame");
    g_autofree char *page = page_of(chart);
    g_assert_nonnull(strstr(page, "\"boxes\":[[40000,0,0,null],[30000,1,-1,null]]"));
    g_assert_nonnull(strstr(page, "wide_root"));
    g_assert_null(strstr(page, "narrow_leaf"));
}

/* The order in which a capture.db of version 1 has them. */
static void test_frames_stored_caller_by_caller(void) {
    g_autoptr(Chart) chart = chart_new(CHART_FLAME, "flame", "Flame");
    guint name = chart_add_category(chart, "call");
    const FlameBox boxes[] = {
        {0, 4, 0, 0, name}, {4, 3, 0, 0, name}, {0, 2, 0, 1, name}, {4, 1, 0, 1, name}};
    g_array_append_vals(chart->boxes, boxes, G_N_ELEMENTS(boxes));
    g_autofree char *page = page_of(chart);
    g_assert_nonnull(strstr(page, "[[4,0,0,0],[2,1,0,0],[3,0,0,0],[1,1,0,0]]"));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/chart_page/many_points", test_many_points);
    g_test_add_func("/chart_page/many_frames", test_many_frames);
    g_test_add_func("/chart_page/frames_stored_caller_by_caller",
                    test_frames_stored_caller_by_caller);
    return g_test_run();
}
