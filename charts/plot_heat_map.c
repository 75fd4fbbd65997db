/* A row for each series, coloured by value, beside a colour bar. What is unknown stays blank. */
#include "charts/axes.h"
#include "charts/palette.h"
#include "charts/plots.h"
#include "charts/shades.h"

enum { ROW_HEIGHT = 34, MIN_ROWS = 5, BAR_WIDTH = 16, BAR_GAP = 24, MAX_NAME_WIDTH = 320 };

double plot_heat_map_height(const Chart *chart) {
    return MAX(chart_heat_rows(chart), MIN_ROWS) * ROW_HEIGHT + X_TICKS_HEIGHT + AXIS_TITLE_SIZE +
           shades_height(chart);
}

/* The highest value in each pixel column, so that a short spike shows; NaN where there is none. */
static void find_peaks(const Series *series, const Scale *x, double *peaks, int width) {
    for (int column = 0; column < width; column++)
        peaks[column] = NAN;
    const ChartPoint *points = (const ChartPoint *)series->points->data;
    for (guint i = 0; i < series->points->len; i++) {
        gboolean last = i + 1 == series->points->len;
        double end = points[last ? i : i + 1].x;
        gboolean only_ends_row = last && i > 0 && isfinite(points[i - 1].y);
        if (only_ends_row || !isfinite(points[i].y) || !(end >= x->min && points[i].x <= x->max))
            continue;
        int from = (int)(MAX(scale_fraction(x, points[i].x), 0) * width + 0.5);
        int to = (int)(CLAMP(scale_fraction(x, end), 0, 1) * width + 0.5);
        from = MIN(from, width - 1);
        for (int column = from; column < MAX(to, from + 1); column++)
            if (!(peaks[column] >= points[i].y))
                peaks[column] = points[i].y;
    }
}

static Scale own_scale(const Series *series) {
    Scale scale = {.min = NAN, .max = NAN};
    for (guint i = 0; i < series->points->len; i++) {
        scale.min = fmin(scale.min, g_array_index(series->points, ChartPoint, i).y);
        scale.max = fmax(scale.max, g_array_index(series->points, ChartPoint, i).y);
    }
    scale.max += scale.min == scale.max;
    return scale;
}

/* A row is one line of pixels, repeated down its box. */
static void draw_row(Canvas *canvas, const Series *series, Box row, const Scale *x,
                     const Scale *shared) {
    Scale colours = series->unit ? own_scale(series) : *shared;
    int width = (int)fmax(box_width(row), 1);
    g_autofree double *peaks = g_new(double, width);
    g_autofree guint32 *pixels = g_new(guint32, width);
    find_peaks(series, x, peaks, width);
    for (int i = 0; i < width; i++)
        pixels[i] = isnan(peaks[i]) ? PAPER : heat_colour(scale_fraction(&colours, peaks[i]));

    cairo_surface_t *line = cairo_image_surface_create_for_data(
        (guint8 *)pixels, CAIRO_FORMAT_RGB24, width, 1, width * (int)sizeof *pixels);
    for (int y = (int)row.top; y < (int)row.bottom; y++) {
        cairo_set_source_surface(canvas->cairo, line, row.left, y);
        cairo_paint(canvas->cairo);
    }
    cairo_surface_finish(line);
    cairo_surface_destroy(line);
    canvas_set_colour(canvas, INK);
}

static void draw_colour_bar(Canvas *canvas, const Scale *colours, Box bar) {
    for (int y = (int)bar.top; y <= (int)bar.bottom; y++)
        canvas_fill(canvas, (Box){bar.left, y, bar.right, y + 1},
                    heat_colour((bar.bottom - y) / box_height(bar)));
    axis_draw_y_ticks(canvas, colours, bar, SIDE_RIGHT);
}

void plot_heat_map(Canvas *canvas, const Chart *chart, Box area) {
    g_autoptr(GPtrArray) whole_names = g_ptr_array_new();
    for (guint i = 0; i < chart_heat_rows(chart); i++)
        g_ptr_array_add(whole_names, ((const Series *)chart->series->pdata[i])->name);
    g_autoptr(GPtrArray) names = axis_short_names(canvas, whole_names, MAX_NAME_WIDTH);
    double names_width = axis_names_width(canvas, names, MAX_NAME_WIDTH);
    Range values = chart_y_range(chart, 0);

    Box plot = area;
    plot.top += shades_height(chart);
    plot.left += names_width + LABEL_GAP;
    plot.bottom -= X_TICKS_HEIGHT + axis_title_size(&chart->x);
    Scale colours =
        scale_fit(&chart->y[0], values, ENDS_AT_TICKS, plot.bottom, plot.top, Y_TICK_SPACING);
    Box bar = plot;
    bar.right -= axis_title_size(&chart->y[0]) + axis_y_ticks_width(canvas, &colours);
    bar.left = bar.right - BAR_WIDTH;
    plot.right = bar.left - BAR_GAP;
    Scale x = scale_fit(&chart->x, chart_x_range(chart), ENDS_AT_DATA, plot.left, plot.right,
                        X_TICK_SPACING);

    double pitch = box_height(plot) / MAX(names->len, 1);
    for (guint i = 0; i < names->len; i++) {
        Box row = {plot.left, plot.top + i * pitch, plot.right,
                   plot.top + (i + 1) * pitch - (pitch > 8)};
        draw_row(canvas, chart->series->pdata[i], row, &x, &colours);
    }
    shades_draw_labels(canvas, chart, &x, plot);
    axis_draw_row_names(canvas, names, plot, names_width);
    axis_draw_x_ticks(canvas, &x, plot);
    axis_draw_x_title(canvas, &chart->x, plot, area.bottom);
    draw_colour_bar(canvas, &colours, bar);
    axis_draw_y_title(canvas, &chart->y[0], plot, SIDE_RIGHT, area.right);
    if (values.low > values.high)
        plot_draw_no_data(canvas, plot);
}
