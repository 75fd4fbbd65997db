#include "stages/report/xlsx/drawing.h"

#include <math.h>

#include "base/short_names.h"
#include "charts/mean_line.h"
#include "charts/palette.h"

enum { MAX_TITLE_LETTERS = 255 /* Excel's */, MIN_NOTE_LETTERS = 40, LINE_LETTERS = 125 };
enum { NAME_ROW, HEADER_ROW, FIRST_VALUE_ROW };
enum {
    NAME_LETTERS = 44,
    MAX_LABEL_WIDTH = 60,
    VALUE_DIGITS = 7 /* more than a chart shows */,
    GRID = 0xE0E0E0
};

gboolean series_has_values(const Series *series) {
    for (guint i = 0; i < series->points->len; i++) {
        ChartPoint point = g_array_index(series->points, ChartPoint, i);
        if (isfinite(point.x) && isfinite(point.y))
            return TRUE;
    }
    return FALSE;
}

guint chart_count_drawn(const Chart *chart, int axis) {
    guint count = 0;
    for (guint i = 0; i < MIN(chart->series->len, MAX_SERIES); i++)
        count +=
            chart_series_at(chart, i)->axis == axis && series_has_values(chart_series_at(chart, i));
    return count;
}

GPtrArray *drawing_short_names(const GPtrArray *names) {
    g_autoptr(GPtrArray) printable = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++)
        g_ptr_array_add(printable, printable_text(names->pdata[i]));
    return short_names(printable, NAME_LETTERS);
}

guint drawing_add_column(Drawing *drawing, const char *header) {
    Sheet *data = drawing->data;
    guint column = data->widths->len;
    g_autofree char *label = printable_within(header, MAX_LABEL_WIDTH);
    sheet_write_text(data, NAME_ROW, column, drawing->chart->name, STYLE_NOTE);
    sheet_write_text(data, HEADER_ROW, column, label, STYLE_HEADER);
    return column;
}

void drawing_write(Drawing *drawing, guint index, guint column, double value) {
    if (isfinite(value))
        book_keep_failure(drawing->data->book,
                          worksheet_write_number(drawing->data->worksheet, FIRST_VALUE_ROW + index,
                                                 column, round_to_digits(value, VALUE_DIGITS),
                                                 NULL));
}

lxw_chart_series *drawing_add_series(Drawing *drawing, guint column, guint count) {
    const char *sheet = drawing->data->name;
    guint last_row = FIRST_VALUE_ROW + count - 1;
    lxw_chart_series *series = chart_add_series(drawing->native, NULL, NULL);
    chart_series_set_name_range(series, sheet, HEADER_ROW, column);
    chart_series_set_categories(series, sheet, FIRST_VALUE_ROW, drawing->x_column, last_row,
                                drawing->x_column);
    chart_series_set_values(series, sheet, FIRST_VALUE_ROW, column, last_row, column);
    drawing->drawn++;
    return series;
}

char *axis_title(const ChartAxis *axis) {
    g_autofree char *title = name_with_unit(axis->label ? axis->label : "", axis->unit);
    return printable_within(title, MAX_LABEL_WIDTH);
}

/* To the library, 0 means no colour. */
lxw_color_t native_colour(const Chart *chart, guint index) {
    guint32 colour = series_colour(chart, index);
    return colour ? colour : LXW_COLOR_BLACK;
}

guint drawing_add_categories(Drawing *drawing, guint at_most) {
    const Chart *chart = drawing->chart;
    g_autofree char *title = axis_title(&chart->x);
    guint count = drawing->categories = MIN(chart->categories->len, at_most);
    drawing->x_column = drawing_add_column(drawing, title);
    g_autoptr(GPtrArray) names = drawing_short_names(chart->categories);
    for (guint i = 0; i < count; i++) {
        g_autofree char *name = printable_within(names->pdata[i], MAX_LABEL_WIDTH);
        sheet_write_text(drawing->data, FIRST_VALUE_ROW + drawing_place_of(drawing, i),
                         drawing->x_column, name, STYLE_PLAIN);
    }
    return count;
}

/* The library's setters would take text that starts with "=" for a formula. */
void native_set_title(lxw_chart_title *title, const char *text) {
    title->name = *text ? strdup(text) : NULL;
}

void native_style_axis(lxw_chart_axis *native, const char *title, gboolean gridlines) {
    native_set_title(&native->title, title);
    chart_axis_set_name_font(
        native, &(lxw_chart_font){.size = 9, .color = INK, .bold = LXW_EXPLICIT_FALSE});
    chart_axis_set_num_font(native, &(lxw_chart_font){.size = 9, .color = INK});
    chart_axis_set_line(native, &(lxw_chart_line){.color = FRAME});
    if (gridlines)
        chart_axis_major_gridlines_set_line(native, &(lxw_chart_line){.color = GRID});
    chart_axis_major_gridlines_set_visible(native, gridlines);
}

void native_set_range(lxw_chart_axis *native, double min, double max) {
    if (min >= max)
        return;
    if (isfinite(min))
        chart_axis_set_min(native, min);
    if (isfinite(max))
        chart_axis_set_max(native, max);
}

char *drawing_caption(const Drawing *drawing, const ChartAxis *bottom) {
    const Chart *chart = drawing->chart;
    g_autofree char *title = axis_title(bottom);
    GString *text = g_string_new(NULL);
    if (drawing->mean_width > 0) {
        g_autofree char *width = mean_width_words(chart, drawing->mean_width);
        g_string_append_printf(text, "\nMean of each %s; capture.db has every value.", width);
    } else if (drawing->thinned)
        g_string_append(text, "\nThinned to lows and highs; capture.db has every value.");
    if (chart->series->len > MAX_SERIES)
        g_string_append_printf(text, "\nThe first %d of %u series.", MAX_SERIES,
                               chart->series->len);
    if (drawing->categories && drawing->categories < chart->categories->len)
        g_string_append_printf(text, "\nThe first %u of %u categories.", drawing->categories,
                               chart->categories->len);
    if (chart->note) {
        int room = MAX_TITLE_LETTERS - (int)(strlen(title) + 1 + text->len);
        g_autofree char *printable = printable_text(chart->note);
        g_autofree char *trimmed = short_name_uncut(printable, LINE_LETTERS);
        g_autofree char *note = printable_within(trimmed, MAX(room, MIN_NOTE_LETTERS));
        g_string_prepend_c(g_string_prepend(text, note), '\n');
    }
    g_string_prepend(text, title);
    return g_strchug(g_string_free(text, FALSE));
}
