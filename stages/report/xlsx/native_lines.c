/* Line, step and scatter charts in a workbook. */
#include <math.h>

#include "charts/mean_line.h"
#include "charts/palette.h"
#include "charts/scale.h"
#include "stages/report/xlsx/chart_points.h"
#include "stages/report/xlsx/drawing.h"

enum { PLOT_WIDTH_PX = CHART_WIDTH_PX - 100 };
enum { MAX_LINE_CATEGORIES = 2000, BAND_EDGE = 0xB4CDE3 };
/* Cells are what a workbook costs, so the series of a chart share a budget of thinning columns. */
enum { COLUMNS_PER_CHART = 180, MIN_COLUMNS = 40, MAX_COLUMNS = 120 };

static void add_x_column(Drawing *drawing, GArray *points) {
    g_autofree char *title = axis_title(&drawing->chart->x);
    drawing->x_column = drawing_add_column(drawing, title);
    for (guint i = 0; i < points->len; i++) {
        double x = g_array_index(points, ChartPoint, i).x;
        drawing_write(drawing, i, drawing->x_column, x);
        drawing->x_min = fmin(drawing->x_min, x);
        drawing->x_max = fmax(drawing->x_max, x);
    }
    g_clear_pointer(&drawing->x_points, g_array_unref);
    drawing->x_points = g_array_ref(points);
}

static void style_line(lxw_chart_series *native, const Chart *chart, guint index, gboolean dotted) {
    static const guint8 dashes[] = {LXW_CHART_LINE_DASH_SOLID, LXW_CHART_LINE_DASH_DASH,
                                    LXW_CHART_LINE_DASH_SQUARE_DOT, LXW_CHART_LINE_DASH_DASH_DOT};
    const Series *series = chart_series_at(chart, index);
    gboolean marks = series->style == SERIES_MARKS;
    gboolean band = series->style == SERIES_BAND;
    lxw_color_t colour = band ? BAND_EDGE : native_colour(chart, index);
    chart_series_set_line(
        native, &(lxw_chart_line){.color = colour,
                                  .none = marks,
                                  .width = band ? 2.25F : 1.25F,
                                  .dash_type =
                                      dashes[series_pattern(chart, index) % G_N_ELEMENTS(dashes)]});
    if (!marks && !dotted)
        return;
    gboolean alarm = marks && series->alarming;
    chart_series_set_marker_type(native,
                                 alarm ? LXW_CHART_MARKER_DIAMOND : LXW_CHART_MARKER_CIRCLE);
    chart_series_set_marker_size(native, alarm ? 9 : marks ? 5 : 3);
    chart_series_set_marker_line(native, &(lxw_chart_line){.color = colour});
    chart_series_set_marker_fill(native, &(lxw_chart_fill){.color = colour});
}

static GArray *points_to_draw(Drawing *drawing, const Series *series) {
    const Chart *chart = drawing->chart;
    if (drawing->categories)
        return category_points(series->points, series->style, drawing->categories);
    guint columns = CLAMP(COLUMNS_PER_CHART / drawing->series_count, MIN_COLUMNS, MAX_COLUMNS);
    g_autoptr(GArray) means = series_means(series, drawing->mean_width);
    GArray *points = means ? scatter_points(&(Series){.style = SERIES_STEP, .points = means},
                                            means->len, &drawing->thinned)
                           : scatter_points(series, columns, &drawing->thinned);
    if (series->style == SERIES_RULE && series->points->len == 1) {
        Range x = chart_x_range(chart);
        g_array_index(points, ChartPoint, 0).x = x.low;
        series_add(&(Series){.points = points}, x.high, g_array_index(points, ChartPoint, 0).y);
    }
    if (!drawing->x_points || !have_same_x(points, drawing->x_points))
        add_x_column(drawing, points);
    return points;
}

/* Draws `series` in the style of the chart's series `index`. */
static void add_line(Drawing *drawing, guint index, const Series *series, const char *suffix) {
    if (!series_has_values(series))
        return;
    g_autoptr(GArray) points = points_to_draw(drawing, series);
    g_autofree char *name = g_strconcat(drawing->series_names->pdata[index], suffix, NULL);
    guint column = drawing_add_column(drawing, name);
    for (guint i = 0; i < points->len; i++)
        drawing_write(drawing, i, column, g_array_index(points, ChartPoint, i).y);
    gboolean dotted =
        has_lone_point(points) || (drawing->categories && series->style == SERIES_LINE);
    style_line(drawing_add_series(drawing, column, points->len), drawing->chart, index, dotted);
}

/* Excel cannot shade between lines, so a band is drawn as its two edges. */
static void add_band(Drawing *drawing, guint index) {
    for (guint high = 0; high < 2; high++) {
        Series edge = *chart_series_at(drawing->chart, index);
        edge.points = band_edge(&edge, high);
        add_line(drawing, index, &edge, high ? ", high" : ", low");
        g_array_unref(edge.points);
    }
}

static void add_lines(Drawing *drawing) {
    g_autoptr(GArray) keyless = g_array_new(FALSE, FALSE, sizeof(gint16));
    for (guint i = 0; i < drawing->series_count; i++) {
        const Series *series = chart_series_at(drawing->chart, i);
        gint16 place = (gint16)drawing->drawn;
        if (series->axis == drawing->axis && series->style == SERIES_BAND)
            add_band(drawing, i);
        else if (series->axis == drawing->axis)
            add_line(drawing, i, series, "");
        if (drawing->drawn > (guint)place && chart_repeats_key(drawing->chart, i))
            g_array_append_val(keyless, place);
    }
    if (keyless->len)
        chart_legend_delete_series(drawing->native,
                                   (gint16 *)g_array_append_vals(keyless, &(gint16){-1}, 1)->data);
}

/* Excel counts ticks from the axis's minimum, so that must be round. */
static void set_x_range(const Drawing *drawing, lxw_chart_axis *native) {
    const ChartAxis *x = &drawing->chart->x;
    Range data =
        drawing->has_twin ? chart_x_range(drawing->chart) : (Range){drawing->x_min, drawing->x_max};
    double min = isnan(x->min) ? data.low : x->min;
    double max = isnan(x->max) ? data.high : x->max;
    double step = pow(10, floor(log10((max - min) / 2)));
    /* A first reading just before 0 is not worth a tick's width of empty plot. */
    if (min < 0 && min > -step / 20)
        min = 0;
    if (max > min)
        native_set_range(native, floor(min / step) * step, max);
}

static void set_y_axis(lxw_chart_axis *native, const ChartAxis *axis) {
    g_autofree char *title = axis_title(axis);
    native_style_axis(native, title, TRUE);
    native_set_range(native, axis->min, axis->max);
}

void draw_lines(Drawing *drawing, lxw_workbook *workbook) {
    const Chart *chart = drawing->chart;
    /* Only a line chart has names along x. */
    gboolean named = chart->categories->len > 0;
    lxw_chart *native = drawing->native =
        workbook_add_chart(workbook, named ? LXW_CHART_LINE : LXW_CHART_SCATTER_STRAIGHT);
    if (named)
        drawing_add_categories(drawing, MAX_LINE_CATEGORIES);
    drawing->mean_width = chart_mean_width(chart, PLOT_WIDTH_PX);
    add_lines(drawing);
    g_clear_pointer(&drawing->x_points, g_array_unref);

    g_autofree char *bottom = drawing_caption(drawing, &chart->x);
    native_style_axis(native->x_axis, bottom, FALSE);
    if (!named)
        set_x_range(drawing, native->x_axis);
    chart_axis_set_label_position(native->x_axis, LXW_CHART_AXIS_LABEL_POSITION_LOW);
    set_y_axis(native->y_axis, &chart->y[drawing->axis]);
}
