/* Grouped and stacked bars in a workbook. A timeline is a stack for each lane: its time on the
 * path. */
#include <math.h>

#include "charts/palette.h"
#include "stages/report/xlsx/drawing.h"

enum { MAX_CATEGORIES = 200, MAX_LABELLED_BARS = 32 };

static const GArray *points_of(const Chart *chart, guint index) {
    return chart_series_at(chart, index)->points;
}

/* Left to itself, Excel cuts the feet off bars of similar height. */
static double bars_min(const Chart *chart) {
    for (guint i = 0; i < chart->series->len; i++)
        for (guint j = 0; j < points_of(chart, i)->len; j++)
            if (g_array_index(points_of(chart, i), ChartPoint, j).y < 0)
                return chart->y[0].min;
    return isnan(chart->y[0].min) ? 0 : chart->y[0].min;
}

/* It also draws shares that add up to 100% on an axis that runs to 120. */
static double bars_max(const Chart *chart, guint categories) {
    const ChartAxis *axis = &chart->y[0];
    gboolean is_stack = chart->kind == CHART_STACKED_BARS || chart->series->len == 1;
    if (!isnan(axis->max) || !is_stack || g_strcmp0(axis->unit, "%") != 0)
        return axis->max;
    g_autofree double *stacks = g_new0(double, categories);
    double tallest = 0;
    for (guint i = 0; i < chart->series->len; i++)
        for (guint j = 0; j < points_of(chart, i)->len; j++) {
            ChartPoint point = g_array_index(points_of(chart, i), ChartPoint, j);
            if (point.x >= 0 && point.x < categories && point.y > 0)
                tallest = fmax(tallest, stacks[(guint)point.x] += point.y);
        }
    return tallest > 90 && tallest < 100.001 ? 100 : NAN;
}

/* The table may be on another sheet. */
static void label_values(lxw_chart_series *native, const ChartAxis *axis) {
    chart_series_set_labels(native);
    chart_series_set_labels_font(native, &(lxw_chart_font){.size = 8, .color = INK});
    chart_series_set_labels_num_format(
        native, axis->unit && *axis->unit ? "[>=100]#,##0;[>=10]0.0;0.00" : "General");
}

static void add_bars(Drawing *drawing, guint index, guint categories) {
    const Series *series = chart_series_at(drawing->chart, index);
    guint column = drawing_add_column(drawing, drawing->series_names->pdata[index]);
    for (guint i = 0; i < series->points->len; i++) {
        ChartPoint point = g_array_index(series->points, ChartPoint, i);
        if (point.x >= 0 && point.x < categories)
            drawing_write(drawing, drawing_place_of(drawing, (guint)point.x), column, point.y);
    }
    lxw_chart_series *native = drawing_add_series(drawing, column, categories);
    if (drawing->chart->kind == CHART_BARS &&
        categories * drawing->series_count <= MAX_LABELLED_BARS)
        label_values(native, &drawing->chart->y[0]);
    lxw_color_t colour = native_colour(drawing->chart, index);
    if (series_pattern(drawing->chart, index) % 2)
        chart_series_set_pattern(
            native, &(lxw_chart_pattern){.fg_color = colour,
                                         .bg_color = LXW_COLOR_WHITE,
                                         .type = LXW_CHART_PATTERN_DARK_UPWARD_DIAGONAL});
    else
        chart_series_set_fill(native, &(lxw_chart_fill){.color = colour});
}

void draw_bars(Drawing *drawing, lxw_workbook *workbook) {
    static const guint8 types[2][2] = {{LXW_CHART_COLUMN, LXW_CHART_COLUMN_STACKED},
                                       {LXW_CHART_BAR, LXW_CHART_BAR_STACKED}};
    const Chart *chart = drawing->chart;
    lxw_chart *native = drawing->native =
        workbook_add_chart(workbook, types[chart->horizontal != FALSE][chart->kind != CHART_BARS]);
    g_autofree char *category_title =
        axis_title(chart->kind == CHART_TIMELINE ? &(ChartAxis){0} : &chart->x);
    g_autofree char *value_title = axis_title(&chart->y[0]);
    /* Readers list a group's series last to first, and LibreOffice does so even if the axis is
     * reversed. So these are written from the bottom up. */
    drawing->bottom_up = chart->horizontal && chart->kind == CHART_BARS && chart->series->len > 1;
    guint categories = drawing_add_categories(drawing, MAX_CATEGORIES);
    for (guint i = 0; i < drawing->series_count; i++) {
        guint index = drawing->bottom_up ? drawing->series_count - 1 - i : i;
        if (series_has_values(chart_series_at(chart, index)))
            add_bars(drawing, index, categories);
    }
    chart_set_series_gap(native, 50);

    /* Bars that lie down have their axes swapped in the library: x is always the bottom one. */
    lxw_chart_axis *category_axis = chart->horizontal ? native->y_axis : native->x_axis;
    lxw_chart_axis *value_axis = chart->horizontal ? native->x_axis : native->y_axis;
    g_autofree char *bottom =
        drawing_caption(drawing, chart->horizontal ? &chart->y[0] : &chart->x);
    native_style_axis(category_axis, chart->horizontal ? category_title : bottom, FALSE);
    native_style_axis(value_axis, chart->horizontal ? bottom : value_title, TRUE);
    native_set_range(value_axis, bars_min(chart), bars_max(chart, categories));
    chart_axis_set_label_position(category_axis, LXW_CHART_AXIS_LABEL_POSITION_LOW);
    if (chart->horizontal && !drawing->bottom_up) {
        chart_axis_set_reverse(category_axis);
        chart_axis_set_crossing_max(category_axis);
    }
    if (chart->horizontal) {
        chart_axis_set_interval_unit(category_axis, 1 + categories / MAX_NAMED_ROWS);
        /* Unless names are said to be level, LibreOffice leaves out every other when one wraps. */
        enum { EXPLICITLY_LEVEL = 360 };
        chart_axis_set_num_font(
            category_axis,
            &(lxw_chart_font){.size = 9, .color = INK, .rotation = EXPLICITLY_LEVEL});
    }
}
