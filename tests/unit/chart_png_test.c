/* Draws charts, decodes the PNGs and looks at where each series' colour lies. */
#include <math.h>
#include <png.h>

#include "charts/canvas.h"
#include "charts/palette.h"
#include "charts/png.h"
#include "charts/timeline.h"

enum { WIDTH = 600, HEIGHT = 300, ABOVE_LEGEND = HEIGHT - 50 };

static const ChartPage PAGE = {"night 1", WIDTH, HEIGHT};

/* Of one Chart, or of a stack if that is NULL. */
static GBytes *draw_page(const Chart *chart, const GPtrArray *stack, const ChartPage *page) {
    char *bytes;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    g_assert_true(chart ? chart_write_png(chart, page, stream, NULL)
                        : chart_write_stacked_png(stack, "All", page, stream, NULL));
    g_assert_cmpint(fclose(stream), ==, 0);
    return g_bytes_new_with_free_func(bytes, size, free, bytes);
}

static gpointer draw(gpointer chart) {
    return draw_page(chart, NULL, &PAGE);
}

/* The box around the pixels of `colour` in `within`; its right is 0 if there are none. */
static Box find_in(GBytes *png, guint32 colour, Box within) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    g_assert_true(png_image_begin_read_from_memory(&image, g_bytes_get_data(png, NULL),
                                                   g_bytes_get_size(png)));
    image.format = PNG_FORMAT_RGB;
    g_autofree guint8 *rgb = g_malloc(PNG_IMAGE_SIZE(image));
    g_assert_true(png_image_finish_read(&image, NULL, rgb, 0, NULL));
    Box found = {INFINITY, INFINITY, 0, 0};
    for (int y = (int)within.top; y < within.bottom; y++) {
        for (int x = (int)within.left; x < within.right; x++) {
            const guint8 *pixel = rgb + 3 * (y * image.width + x);
            if (abs(pixel[0] - (int)(colour >> 16)) + abs(pixel[1] - (int)((colour >> 8) & 0xff)) +
                    abs(pixel[2] - (int)(colour & 0xff)) <
                40)
                found = (Box){fmin(found.left, x), fmin(found.top, y), fmax(found.right, x + 1),
                              fmax(found.bottom, y + 1)};
        }
    }
    return found;
}

static Box find(GBytes *png, guint32 colour) {
    return find_in(png, colour, (Box){0, 0, WIDTH, ABOVE_LEGEND});
}

static Chart *chart_of(ChartKind kind, SeriesStyle style, const double *values, guint count) {
    Chart *chart = chart_new(kind, "chart", "Title");
    Series *series = chart_new_series(chart, "series", style);
    for (guint i = 0; i < count; i++) {
        if (kind != CHART_XY || style == SERIES_MARKS)
            chart_add_category(chart, "category");
        series_add(series, i, values[i]);
    }
    return chart;
}

static void test_spike_is_kept(void) {
    g_autoptr(Chart) chart = chart_of(CHART_XY, SERIES_LINE, NULL, 0);
    for (int i = 0; i < 1000000; i++)
        series_add(chart->series->pdata[0], i, i == 750001 ? 100 : i % 10);
    g_autoptr(GBytes) png = draw(chart);
    Box all = find(png, series_colour(chart, 0));
    Box spike = find_in(png, series_colour(chart, 0), (Box){0, 0, WIDTH, all.top + 100});
    g_assert_cmpfloat(box_height(all), >, 150);
    g_assert_cmpfloat(box_width(spike), <=, 3);
    g_assert_cmpfloat_with_epsilon((spike.left - all.left) / box_width(all), 0.75, 0.01);
}

static void test_gap_is_blank(void) {
    const double values[] = {1, 1, NAN, 1, 1, 1};
    const struct {
        ChartKind kind;
        SeriesStyle style;
        double gap_start; /* of the width */
    } cases[] = {{CHART_XY, SERIES_LINE, 0.2},
                 {CHART_XY, SERIES_STEP, 0.4},
                 {CHART_HEAT_MAP, SERIES_STEP, 0.4}};
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Chart) chart = chart_of(cases[i].kind, cases[i].style, values, 6);
        chart->y[0].min = 0;
        g_autoptr(GBytes) png = draw(chart);
        guint32 colour = chart->kind == CHART_XY ? series_colour(chart, 0) : heat_colour(1);
        Box all = find_in(png, colour, (Box){0, 0, WIDTH, 150});
        if (chart->kind == CHART_HEAT_MAP) /* below the dark end of the colour bar */
            all = find_in(png, colour, (Box){0, 140, WIDTH, 150});
        double middle = all.left + box_width(all) / 2;
        Box before = find_in(png, colour, (Box){0, all.top, middle, all.bottom});
        Box after = find_in(png, colour, (Box){middle, all.top, WIDTH, all.bottom});
        g_assert_cmpfloat_with_epsilon(box_width(before) / box_width(all), cases[i].gap_start,
                                       0.01);
        g_assert_cmpfloat_with_epsilon(box_width(after) / box_width(all), 0.4, 0.01);
    }
}

static void test_isolated_point_shows(void) {
    g_autoptr(Chart) chart = chart_of(CHART_XY, SERIES_LINE, (double[]){NAN, 5, NAN}, 3);
    g_autoptr(GBytes) png = draw(chart);
    Box dot = find(png, series_colour(chart, 0));
    g_assert_cmpfloat_with_epsilon(box_width(dot), 5, 2);
    g_assert_cmpfloat_with_epsilon(box_height(dot), 5, 2);
}

static void test_right_axis_has_its_own_scale(void) {
    g_autoptr(Chart) chart = chart_of(CHART_XY, SERIES_LINE, (double[]){0, 100}, 2);
    Series *right = chart_new_series(chart, "right", SERIES_LINE);
    right->axis = 1;
    series_add(right, 0, 1e9);
    series_add(right, 1, 0);
    g_autoptr(GBytes) png = draw(chart);
    double left_height = box_height(find(png, series_colour(chart, 0)));
    g_assert_cmpfloat(left_height, >, 150);
    g_assert_cmpfloat_with_epsilon(box_height(find(png, series_colour(chart, 1))), left_height, 3);
}

static void test_bars_are_to_scale(void) {
    for (int i = 0; i < 4; i++) {
        g_autoptr(Chart) chart =
            chart_of(i / 2 ? CHART_STACKED_BARS : CHART_BARS, SERIES_LINE, (double[]){60}, 1);
        chart->horizontal = i % 2;
        series_add(chart_new_series(chart, "second", SERIES_LINE), 0, 30);
        g_autoptr(GBytes) png = draw(chart);
        Box first = find(png, series_colour(chart, 0));
        Box second = find(png, series_colour(chart, 1));
        gboolean stacked = chart->kind == CHART_STACKED_BARS;
        if (chart->horizontal) {
            g_assert_cmpfloat_with_epsilon(box_width(first), 2 * box_width(second), 2.5);
            g_assert_cmpfloat(second.left, ==, stacked ? first.right : first.left);
        } else {
            g_assert_cmpfloat_with_epsilon(box_height(first), 2 * box_height(second), 2.5);
            g_assert_cmpfloat(second.bottom, ==, stacked ? first.top : first.bottom);
        }
    }
}

static void test_band_rule_and_marks_are_to_scale(void) {
    g_autoptr(Chart) chart = chart_of(CHART_XY, SERIES_LINE, (double[]){10, 10, 10, 50}, 4);
    for (int i = 0; i < 4; i++)
        chart_add_category(chart, "build");
    Series *band = chart_new_series(chart, "band", SERIES_BAND);
    for (int i = 0; i < 4; i++)
        series_add(band, i < 2 ? 0 : 3, i % 2 ? 30 : 20);
    series_add(chart_new_series(chart, "rule", SERIES_RULE), 0, 40);
    Series *failed = chart_new_series(chart, "failed", SERIES_MARKS);
    failed->alarming = TRUE;
    series_add(failed, 3, 50);
    g_autoptr(GBytes) png = draw(chart);
    Box mark = find(png, ALARM_COLOUR);
    Box line = find(png, series_colour(chart, 0));
    double top = (mark.top + mark.bottom) / 2;
    double ten = (line.bottom - 3 - top) / 4;
    g_assert_cmpfloat(box_width(mark), <, 15);
    Box rule = find_in(png, series_colour(chart, 2), (Box){line.left, top, WIDTH, line.bottom});
    g_assert_cmpfloat_with_epsilon(rule.top, top + ten, 2);
    g_assert_cmpfloat(rule.right, >, mark.right + 20);
    /* The grid is as pale as the band, so look between its lines. */
    Box inside = {line.left, top + 2.2 * ten, line.left + 9, top + 2.2 * ten + 3};
    Box outside = {line.left, top + 3.2 * ten, line.left + 9, top + 3.2 * ten + 3};
    g_assert_cmpfloat(find_in(png, series_colour(chart, 1), inside).right, >, 0);
    g_assert_cmpfloat(find_in(png, series_colour(chart, 1), outside).right, ==, 0);
}

static void add_flame(Chart *chart, FlameBox box) {
    box.name = chart_add_category(chart, "f");
    g_array_append_val(chart->boxes, box);
}

static void test_flames_are_to_scale(void) {
    g_autoptr(Chart) chart = chart_new(CHART_FLAME, "flame", "Title");
    add_flame(chart, (FlameBox){0, 100, -10, 0});
    add_flame(chart, (FlameBox){50, 25, 10, 1});
    g_autoptr(GBytes) png = draw(chart);
    Box root = find(png, change_colour(-1));
    Box child = find(png, change_colour(1));
    g_assert_cmpfloat(child.bottom, ==, root.top - 1);
    g_assert_cmpfloat_with_epsilon((child.left - root.left) / box_width(root), 0.5, 0.01);
    g_assert_cmpfloat_with_epsilon(box_width(child) / box_width(root), 0.25, 0.01);
}

static void test_timeline_is_to_scale(void) {
    g_autoptr(Chart) chart = timeline_new("timeline", "Title", "Time", 100);
    guint upper = timeline_add_lane(chart, "Render" LANE_OF "game");
    guint lower = timeline_add_lane(chart, "");
    timeline_add(chart, (TimelineBlock){BLOCK_RUNNING, 0, 75, upper, .on_path = TRUE});
    timeline_add(chart, (TimelineBlock){BLOCK_BLOCKED, 75, 100, lower, .on_path = TRUE});
    timeline_add(chart, (TimelineBlock){BLOCK_IO, 0, 50, lower});
    timeline_add(chart, (TimelineBlock){BLOCK_SLICE, 0, 50, .lane = 9, .row = G_MAXUINT});
    g_autoptr(GBytes) png = draw(chart);
    Box first = find(png, block_colour(BLOCK_RUNNING, TRUE));
    Box second = find(png, block_colour(BLOCK_BLOCKED, TRUE));
    Box aside = find(png, block_colour(BLOCK_IO, FALSE));
    g_assert_cmpfloat_with_epsilon(second.left, first.right, 1.5);
    g_assert_cmpfloat_with_epsilon(box_width(first), 3 * box_width(second), 4);
    g_assert_cmpfloat(second.top, >, first.bottom);
    g_assert_cmpfloat_with_epsilon(box_width(aside), 2 * box_width(second), 3);
    g_assert_cmpfloat(2 * box_height(aside), <, box_height(second));
}

static void test_deep_flames_are_cut(void) {
    g_autoptr(Chart) chart = chart_new(CHART_FLAME, "flame", "Title");
    for (guint32 depth = 0; depth < 10000; depth++)
        add_flame(chart, (FlameBox){0, 1, NAN, depth});
    g_autoptr(GBytes) png = draw_page(chart, NULL, &(ChartPage){NULL, WIDTH, 0});
    const guint32 *header = g_bytes_get_data(png, NULL);
    g_assert_cmpuint(GUINT32_FROM_BE(header[5]), <, 2000); /* the height */
    g_assert_cmpfloat(find(png, name_colour("f")).right, >, WIDTH - 50);
}

static void test_stacked_panels_share_x(void) {
    g_autoptr(Chart) upper = chart_of(CHART_XY, SERIES_LINE, (double[]){1, 1}, 2);
    g_autoptr(Chart) lower = chart_of(CHART_XY, SERIES_LINE, (double[]){1e5, 1e5, 1e5}, 3);
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    g_ptr_array_add(stack, upper);
    g_ptr_array_add(stack, lower);
    g_autoptr(GBytes) png = draw_page(NULL, stack, &(ChartPage){NULL, WIDTH, 600});
    Box top = find_in(png, series_colour(upper, 0), (Box){52, 0, WIDTH, 300});
    Box bottom = find_in(png, series_colour(lower, 0), (Box){52, 300, WIDTH, 600});
    g_assert_cmpfloat_with_epsilon(top.left, bottom.left, 1.5);
    g_assert_cmpfloat_with_epsilon(2 * box_width(top), box_width(bottom), 4);
}

static void test_odd_data_is_drawn(void) {
    const double values[][3] = {{NAN, NAN, NAN},          {-4, -4, -4},
                                {1e300, 1e300, -1e300},   {G_MAXDOUBLE, -G_MAXDOUBLE, 1},
                                {INFINITY, 1, -INFINITY}, {5e-324, 0, 1e-320},
                                {1e15, 1e15 + 1, 1e15}};
    for (ChartKind kind = CHART_XY; kind <= CHART_TIMELINE; kind++) {
        for (guint i = 0; i <= G_N_ELEMENTS(values); i++) {
            g_autoptr(Chart) chart = i ? chart_of(kind, i % (SERIES_BAND + 1), values[i - 1], 3)
                                       : chart_new(kind, "empty", "Title");
            chart->horizontal = i % 2;
            if (i > 0) {
                Series *wide = chart_new_series(chart, "odd x", SERIES_LINE);
                for (guint p = 0; p < 3; p++)
                    series_add(wide, values[i - 1][p], values[i - 1][p]);
                add_flame(chart, (FlameBox){values[i - 1][0], values[i - 1][1], values[i - 1][2]});
            }
            g_autoptr(GBytes) png = draw(chart);
            g_assert_cmpfloat(find_in(png, INK, (Box){0, 0, 100, 50}).right, >, 0);
        }
    }
}

static void test_text(void) {
    g_autoptr(Canvas) canvas = canvas_new();
    for (Font font = 0; font < FONT_COUNT; font++) {
        g_assert_cmpfloat(canvas_text_width(canvas, font, "渲染线程 °C"), >, 40);
        PangoLayout *layout = typeset(canvas->typesetter, font, "渲染线程 °C", 0, 1);
        g_assert_cmpint(pango_layout_get_unknown_glyphs_count(layout), ==, 0);
    }
    g_assert_cmpfloat(canvas_text_width(canvas, FONT_BODY, "a\nb\tc\033d\u2028e"), ==,
                      canvas_text_width(canvas, FONT_BODY, "a b c d e"));
    g_assert_cmpfloat(canvas_text_width(canvas, FONT_BODY, "<i>a</i>"), >,
                      3 * canvas_text_width(canvas, FONT_BODY, "a"));
}

static void test_threads_draw_the_same_bytes(void) {
    g_autoptr(Chart) chart = chart_of(CHART_XY, SERIES_LINE, (double[]){1, 3, 2}, 3);
    chart_set_note(chart, "战斗");
    GThread *threads[3];
    for (guint i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new("draw", draw, chart);
    g_autoptr(GBytes) expected = draw(chart);
    for (guint i = 0; i < G_N_ELEMENTS(threads); i++) {
        g_autoptr(GBytes) png = g_thread_join(threads[i]);
        g_assert_true(g_bytes_equal(png, expected));
    }
}

static void test_failures_are_reported(void) {
    g_autoptr(Chart) chart = chart_new(CHART_XY, "empty", "Title");
    char room[64];
    FILE *stream = fmemopen(room, sizeof room, "w");
    setbuf(stream, NULL);
    g_autoptr(GError) full = NULL;
    g_assert_false(chart_write_png(chart, &PAGE, stream, &full));
    g_assert_true(g_str_has_prefix(full->message, "cannot write the PNG"));
    g_autoptr(GError) too_wide = NULL;
    g_assert_false(chart_write_png(chart, &(ChartPage){.width = 100000}, stream, &too_wide));
    g_assert_true(g_str_has_prefix(too_wide->message, "cannot draw the chart"));
    fclose(stream);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/png/spike-is-kept", test_spike_is_kept);
    g_test_add_func("/png/gap-is-blank", test_gap_is_blank);
    g_test_add_func("/png/isolated-point-shows", test_isolated_point_shows);
    g_test_add_func("/png/right-axis-has-its-own-scale", test_right_axis_has_its_own_scale);
    g_test_add_func("/png/bars-are-to-scale", test_bars_are_to_scale);
    g_test_add_func("/png/band-rule-and-marks", test_band_rule_and_marks_are_to_scale);
    g_test_add_func("/png/flames-are-to-scale", test_flames_are_to_scale);
    g_test_add_func("/png/timeline-is-to-scale", test_timeline_is_to_scale);
    g_test_add_func("/png/deep-flames-are-cut", test_deep_flames_are_cut);
    g_test_add_func("/png/stacked-panels-share-x", test_stacked_panels_share_x);
    g_test_add_func("/png/odd-data-is-drawn", test_odd_data_is_drawn);
    g_test_add_func("/png/text", test_text);
    g_test_add_func("/png/threads-draw-the-same-bytes", test_threads_draw_the_same_bytes);
    g_test_add_func("/png/failures-are-reported", test_failures_are_reported);
    return g_test_run();
}
