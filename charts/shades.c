#include "charts/shades.h"

#include <math.h>

enum { ROW_HEIGHT = 17, STRIP_GAP = 7, LABEL_PADDING = 2, NARROWEST_LABEL = 24 };

guint32 shade_colour(const Shade *shade) {
    /* Paul Tol's pale scheme. */
    static const guint32 colours[] = {0xbbccee, 0xffcccc, 0xccddaa, 0xeeeebb, 0xcceeff, 0xdddddd};
    return colours[shade->hue % G_N_ELEMENTS(colours)];
}

static const Shade *shade_at(const Chart *chart, guint index) {
    return &g_array_index(chart->shades, Shade, index);
}

double shades_height(const Chart *chart) {
    double height = 0;
    for (guint i = 0; i < chart->shades->len; i++)
        height = fmax(height, (shade_at(chart, i)->row + 1.0) * ROW_HEIGHT + STRIP_GAP);
    return height;
}

gboolean shades_are_equal(const Chart *a, const Chart *b) {
    gboolean equal = a->shades->len == b->shades->len;
    for (guint i = 0; equal && i < a->shades->len; i++)
        equal = shade_at(a, i)->hue == shade_at(b, i)->hue &&
                shade_at(a, i)->start == shade_at(b, i)->start &&
                shade_at(a, i)->end == shade_at(b, i)->end;
    return equal;
}

/* At least a pixel wide, unless it lies outside the plot. */
static Box box_of(const Shade *shade, const Scale *x, Box plot) {
    double left = round(scale_px(x, shade->start));
    double right = fmax(round(scale_px(x, shade->end)), left + 1);
    return (Box){fmax(left, plot.left), plot.top, fmin(right, plot.right), plot.bottom};
}

static Box label_box(const Chart *chart, guint index, const Scale *x, Box plot) {
    Box box = box_of(shade_at(chart, index), x, plot);
    box.bottom = plot.top - STRIP_GAP - (double)shade_at(chart, index)->row * ROW_HEIGHT;
    box.top = box.bottom - ROW_HEIGHT + 1;
    return box;
}

/* A name that is longer than its shade runs on, up to the next shade of the row. */
static double room_for_name(const Chart *chart, guint index, const Scale *x, Box plot) {
    const Shade *shade = shade_at(chart, index);
    double right = plot.right;
    for (guint i = 0; i < chart->shades->len; i++)
        if (shade_at(chart, i)->row == shade->row && shade_at(chart, i)->start > shade->start)
            right = fmin(right, scale_px(x, shade_at(chart, i)->start));
    return right - box_of(shade, x, plot).left - 2 * LABEL_PADDING;
}

void shades_draw_labels(Canvas *canvas, const Chart *chart, const Scale *x, Box plot) {
    for (guint i = 0; i < chart->shades->len; i++) {
        Box box = label_box(chart, i, x, plot);
        if (box_width(box) > 0)
            canvas_fill(canvas, box, shade_colour(shade_at(chart, i)));
    }
    for (guint i = 0; i < chart->shades->len; i++) {
        Box box = label_box(chart, i, x, plot);
        double room = box_width(box) > 0 ? room_for_name(chart, i, x, plot) : 0;
        if (room >= NARROWEST_LABEL)
            canvas_text(canvas, shade_at(chart, i)->name, box.left + LABEL_PADDING,
                        (box.top + box.bottom) / 2,
                        (TextStyle){FONT_SMALL, INK, ALIGN_START, room});
    }
}

void shades_draw_tints(Canvas *canvas, const Chart *chart, const Scale *x, Box plot) {
    const double opacity = 0.25;
    for (guint i = 0; i < chart->shades->len; i++) {
        Box box = box_of(shade_at(chart, i), x, plot);
        if (box_width(box) <= 0)
            continue;
        cairo_save(canvas->cairo);
        cairo_rectangle(canvas->cairo, box.left, round(box.top), box_width(box),
                        round(box_height(box)));
        cairo_clip(canvas->cairo);
        canvas_set_colour(canvas, shade_colour(shade_at(chart, i)));
        cairo_paint_with_alpha(canvas->cairo, opacity);
        cairo_restore(canvas->cairo);
    }
}
