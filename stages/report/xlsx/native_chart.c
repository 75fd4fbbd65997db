/* Draws a Chart as one of Excel's own: its kind, size, title and legend. */
#include <math.h>

#include "base/short_names.h"
#include "stages/report/xlsx/drawing.h"

enum {
    FRAME_ROWS = 7,
    SENTENCE_ROWS = 4,
    MIN_BAR_ROWS = 4,
    TITLE_LETTERS = 80,
    MAX_SERIES_ON_TOP = 12
};

gboolean native_chart_can_draw(const Chart *chart) {
    if (chart->kind == CHART_XY)
        return chart_count_drawn(chart, 0) + chart_count_drawn(chart, 1) > 0;
    return chart->kind != CHART_HEAT_MAP && chart->categories->len && chart_count_drawn(chart, 0);
}

guint native_chart_rows(const Chart *chart) {
    if (chart->kind == CHART_XY || !chart->horizontal)
        return CHART_ROWS;
    guint named = MAX(MIN(chart->categories->len, MAX_NAMED_ROWS), MIN_BAR_ROWS);
    gboolean grouped = chart->kind == CHART_BARS && chart->series->len > 1;
    return FRAME_ROWS + (chart->kind == CHART_TIMELINE ? SENTENCE_ROWS : 0) +
           (grouped ? named * 3 / 2 : named);
}

guint native_chart_panels(const Chart *chart) {
    return chart->kind == CHART_XY && chart_count_drawn(chart, 0) && chart_count_drawn(chart, 1)
               ? 2
               : 1;
}

/* At the side, a legend takes the room of long names, and those of twins would put their x axes
 * out of line. */
static guint8 legend_position(const Drawing *drawing) {
    const Chart *chart = drawing->chart;
    if (chart->kind != CHART_XY && chart->series->len == 1)
        return LXW_CHART_LEGEND_NONE;
    return chart->horizontal || drawing->has_twin || drawing->drawn <= MAX_SERIES_ON_TOP
               ? LXW_CHART_LEGEND_TOP
               : LXW_CHART_LEGEND_RIGHT;
}

lxw_chart *native_chart_new(const Chart *chart, guint panel, Sheet *chart_data) {
    g_autoptr(GPtrArray) whole_names = g_ptr_array_new();
    for (guint i = 0; i < MIN(chart->series->len, MAX_SERIES); i++)
        g_ptr_array_add(whole_names, chart_series_at(chart, i)->name);
    g_autoptr(GPtrArray) names = drawing_short_names(whole_names);
    Drawing drawing = {.chart = chart,
                       .axis = panel || !chart_count_drawn(chart, 0),
                       .has_twin = native_chart_panels(chart) > 1,
                       .data = chart_data,
                       .series_count = names->len,
                       .series_names = names,
                       .x_min = NAN,
                       .x_max = NAN};
    if (chart->kind == CHART_XY)
        draw_lines(&drawing, chart_data->book->workbook);
    else
        draw_bars(&drawing, chart_data->book->workbook);

    lxw_chart *native = drawing.native;
    g_autofree char *printable = printable_text(chart->title);
    g_autofree char *trimmed = short_name_uncut(printable, TITLE_LETTERS);
    g_autofree char *whole = printable_within(trimmed, 100);
    g_autofree char *title =
        drawing.has_twin ? g_strdup_printf("%s (%u of 2)", whole, panel + 1) : g_strdup(whole);
    native_set_title(&native->title, title);
    chart_title_set_name_font(native, &(lxw_chart_font){.size = 13, .color = INK});
    chart_legend_set_font(native, &(lxw_chart_font){.size = 9, .color = INK});
    chart_legend_set_position(native, legend_position(&drawing));
    chart_chartarea_set_line(native, &(lxw_chart_line){.color = FRAME});
    return native;
}
