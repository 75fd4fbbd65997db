#include "charts/marks.h"

enum { DOT_RADIUS = 3, DIAMOND_RADIUS = 7, MIN_BAND_HEIGHT = 2 };

void mark_draw(Canvas *canvas, double x, double y, guint32 colour, gboolean alarming) {
    cairo_t *cairo = canvas->cairo;
    canvas_set_colour(canvas, colour);
    if (alarming) {
        cairo_move_to(cairo, x - DIAMOND_RADIUS, y);
        cairo_line_to(cairo, x, y - DIAMOND_RADIUS);
        cairo_line_to(cairo, x + DIAMOND_RADIUS, y);
        cairo_line_to(cairo, x, y + DIAMOND_RADIUS);
    } else {
        cairo_arc(cairo, x, y, DOT_RADIUS, 0, 2 * G_PI);
    }
    cairo_fill(cairo);
}

/* What lies above or below the plot runs along its edge, as a line does. */
static double y_px(const Scale *y, double value) {
    return scale_px(y, CLAMP(value, y->min, y->max));
}

void marks_draw(Canvas *canvas, const Series *series, const Scale *x, const Scale *y,
                guint32 colour) {
    /* One mark in a pixel is enough, which bounds the time by the plot's size. */
    guint rows = (guint)fabs(y->max_px - y->min_px) + 1;
    g_autofree double *marked_column = g_new0(double, rows);
    for (guint i = 0; i < series->points->len; i++) {
        ChartPoint point = g_array_index(series->points, ChartPoint, i);
        if (!isfinite(point.y) || !(point.x >= x->min && point.x <= x->max))
            continue;
        double left = scale_px(x, point.x);
        double top = y_px(y, point.y);
        double *column = &marked_column[MIN((guint)fabs(top - y->min_px), rows - 1)];
        if (*column != round(left))
            mark_draw(canvas, left, top, colour, series->alarming);
        *column = round(left);
    }
}

/* `from` and `to` are pairs of points. */
static void shade_between(Canvas *canvas, const ChartPoint *from, const ChartPoint *to,
                          const Scale *x, const Scale *y, guint32 colour) {
    double start = scale_px(x, from->x);
    double length = fmax(scale_px(x, to->x) - start, 1);
    int first = (int)round(CLAMP(start, x->min_px, x->max_px));
    int end = (int)round(CLAMP(start + length, x->min_px, x->max_px));
    for (int column = first; column < end; column++) {
        double share = CLAMP((column + 0.5 - start) / length, 0, 1);
        double low = y_px(y, from[0].y) * (1 - share) + y_px(y, to[0].y) * share;
        double high = y_px(y, from[1].y) * (1 - share) + y_px(y, to[1].y) * share;
        double padding = fmax(MIN_BAND_HEIGHT - (low - high), 0) / 2;
        canvas_fill(canvas, (Box){column, high - padding, column + 1, low + padding}, colour);
    }
}

static gboolean is_known(const ChartPoint *pair) {
    return isfinite(pair[0].x) && isfinite(pair[0].y) && isfinite(pair[1].y);
}

void band_draw(Canvas *canvas, const Series *series, const Scale *x, const Scale *y,
               guint32 colour) {
    for (guint i = 0; i + 1 < series->points->len; i += 2) {
        const ChartPoint *pair = &g_array_index(series->points, ChartPoint, i);
        gboolean goes_on = i + 3 < series->points->len && is_known(pair + 2);
        if (is_known(pair))
            shade_between(canvas, pair, goes_on ? pair + 2 : pair, x, y, colour);
    }
}

void area_draw(Canvas *canvas, const Series *series, const Scale *x, const Scale *y,
               guint32 colour) {
    for (guint i = 0; i + 1 < series->points->len; i++) {
        const ChartPoint *step = &g_array_index(series->points, ChartPoint, i);
        if (!isfinite(step[0].x) || !isfinite(step[0].y) || !isfinite(step[1].x))
            continue;
        double left = round(CLAMP(scale_px(x, step[0].x), x->min_px, x->max_px));
        double right = round(CLAMP(scale_px(x, step[1].x), x->min_px, x->max_px));
        if (left < right)
            canvas_fill(canvas, (Box){left, y_px(y, step->y), right, y->min_px}, colour);
    }
}
