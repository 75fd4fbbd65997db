/* Draws a Chart as one of Excel's own: its kind, size, title and legend. */
#include <math.h>

#include "stages/report/xlsx/drawing.h"

enum { FRAME_ROWS = 6 };

gboolean native_chart_can_draw(const Chart *chart) {
    if (chart->kind == CHART_XY)
        return chart_count_drawn(chart, 0) + chart_count_drawn(chart, 1) > 0;
    return chart->kind != CHART_HEAT_MAP && chart->categories->len && chart_count_drawn(chart, 0);
}

guint native_chart_rows(const Chart *chart) {
    if (chart->kind == CHART_XY || !chart->horizontal)
        return CHART_ROWS;
    return MAX(CHART_ROWS, FRAME_ROWS + MIN(chart->categories->len, MAX_NAMED_ROWS) * 4 / 5);
}

guint native_chart_panels(const Chart *chart) {
    return chart->kind == CHART_XY && chart_count_drawn(chart, 0) && chart_count_drawn(chart, 1)
               ? 2
               : 1;
}

lxw_chart *native_chart_new(const Chart *chart, guint panel, Sheet *chart_data) {
    Drawing drawing = {.chart = chart,
                       .axis = panel || !chart_count_drawn(chart, 0),
                       .has_twin = native_chart_panels(chart) > 1,
                       .data = chart_data,
                       .series_count = MIN(chart->series->len, MAX_SERIES),
                       .x_min = NAN,
                       .x_max = NAN};
    if (chart->kind == CHART_XY)
        draw_lines(&drawing, chart_data->book->workbook);
    else
        draw_bars(&drawing, chart_data->book->workbook);

    lxw_chart *native = drawing.native;
    g_autofree char *whole = printable_within(chart->title, 100);
    g_autofree char *title =
        drawing.has_twin ? g_strdup_printf("%s (%u of 2)", whole, panel + 1) : g_strdup(whole);
    native_set_title(&native->title, title);
    chart_title_set_name_font(native, &(lxw_chart_font){.size = 13, .color = INK});
    chart_legend_set_font(native, &(lxw_chart_font){.size = 9, .color = INK});
    if (chart->kind != CHART_XY && chart->series->len == 1)
        chart_legend_set_position(native, LXW_CHART_LEGEND_NONE);
    /* Legends of different widths at the side would put the twins' x axes out of line. */
    if (drawing.has_twin)
        chart_legend_set_position(native, LXW_CHART_LEGEND_TOP);
    chart_chartarea_set_line(native, &(lxw_chart_line){.color = FRAME});
    return native;
}
