#include "charts/mean_line.h"

#include <math.h>

#include "charts/scale.h"

enum { PIXELS_PER_MEAN = 7, CROWDED_PIXELS = 2, PIXELS_PER_CROWDED_JUMP = 24 };

MeanLine mean_line_start(GArray *means, double width) {
    return (MeanLine){means, width, .start = NAN};
}

static void open_stretch(MeanLine *line, double x) {
    double index = floor(x / line->width) + 1;
    index += index * line->width <= x; /* by rounding */
    line->start = line->last.x = x;
    line->end = index * line->width > x ? index * line->width : INFINITY;
    line->sum = line->known = 0;
}

static void hold_until(MeanLine *line, double x) {
    if (isfinite(line->last.y)) {
        line->sum += line->last.y * (x - line->last.x);
        line->known += x - line->last.x;
    }
    line->last.x = x;
}

static void close_stretch(MeanLine *line) {
    ChartPoint mean = {line->start, line->known > 0 ? line->sum / line->known : NAN};
    g_array_append_val(line->means, mean);
}

void mean_line_add(MeanLine *line, ChartPoint point) {
    if (isnan(line->start)) {
        open_stretch(line, point.x);
        line->last = point;
    }
    while (point.x > line->end) {
        hold_until(line, line->end);
        close_stretch(line);
        /* Whole stretches of one value are one step. */
        double whole_until = floor(point.x / line->width) * line->width;
        open_stretch(line, line->end);
        line->end = fmax(line->end, whole_until);
    }
    hold_until(line, point.x);
    line->last.y = point.y;
}

void mean_line_finish(MeanLine *line) {
    if (isnan(line->start))
        return;
    close_stretch(line);
    ChartPoint end = {line->last.x, g_array_index(line->means, ChartPoint, line->means->len - 1).y};
    g_array_append_val(line->means, end);
}

/* The lows and highs that thinning keeps do not give a mean. */
static const GArray *steps_of(const Series *series) {
    if (series->style != SERIES_STEP || series->filled)
        return NULL;
    return series->thinned ? series->means : series->points;
}

/* Whether it has many visible jumps that are too close to tell apart. */
static gboolean is_barcode(const Series *series, Range x, Range y, double pixels) {
    const double visible = 0.04 * (y.high - y.low);
    const double close = CROWDED_PIXELS * (x.high - x.low) / pixels;
    const ChartPoint *points = (const ChartPoint *)series->points->data;
    double last_x = -INFINITY;
    guint crowded = 0;
    for (guint i = 1; i < series->points->len; i++) {
        if (!(fabs(points[i].y - points[i - 1].y) > visible))
            continue;
        crowded += points[i].x - last_x < close;
        last_x = points[i].x;
        if (crowded > pixels / PIXELS_PER_CROWDED_JUMP)
            return TRUE;
    }
    return FALSE;
}

/* 1, 2 or 5 times a power of ten. */
static double round_up(double width) {
    double power = pow(10, floor(log10(width)));
    return power * (width <= power ? 1 : width <= 2 * power ? 2 : width <= 5 * power ? 5 : 10);
}

double chart_mean_width(const Chart *chart, double pixels) {
    if (chart->kind != CHART_XY || chart->categories->len)
        return 0;
    const Range x = chart_x_range(chart);
    const Range y[] = {chart_y_range(chart, 0), chart_y_range(chart, 1)};
    gboolean has_barcode = FALSE;
    for (guint i = 0; i < chart->series->len; i++) {
        const Series *series = chart->series->pdata[i];
        /* Marks point at single values, such as late frames, which a mean would hide. */
        if (series->style == SERIES_MARKS ||
            (series->style == SERIES_STEP && series->thinned && !series->means))
            return 0;
        has_barcode =
            has_barcode || (steps_of(series) && is_barcode(series, x, y[series->axis], pixels));
    }
    double width = (x.high - x.low) * PIXELS_PER_MEAN / pixels;
    return has_barcode && isnormal(width) && width > 0 ? round_up(width) : 0;
}

GArray *series_means(const Series *series, double width) {
    const GArray *steps = width > 0 ? steps_of(series) : NULL;
    if (!steps)
        return NULL;
    MeanLine line = mean_line_start(g_array_new(FALSE, FALSE, sizeof(ChartPoint)), width);
    for (guint i = 0; i < steps->len; i++)
        if (isfinite(g_array_index(steps, ChartPoint, i).x))
            mean_line_add(&line, g_array_index(steps, ChartPoint, i));
    mean_line_finish(&line);
    return line.means;
}

char *mean_width_words(const Chart *chart, double width) {
    gboolean in_ms = g_strcmp0(chart->x.unit, "s") == 0 && width < 1;
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(number, sizeof number, "%g", in_ms ? width * 1000 : width);
    return g_strjoin(" ", number, in_ms ? "ms" : chart->x.unit, NULL);
}
