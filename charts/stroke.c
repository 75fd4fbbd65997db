#include "charts/stroke.h"

#include <math.h>

enum {
    SLICES = 4,  /* in a pixel column */
    MAX_PEN = 4, /* pixels */
    MARGIN = 2 * MAX_PEN * SLICES,
    STEEP_HEIGHT = 6, /* a column this tall is dashed down its length */
    TIP_HEIGHT = 3,   /* and keeps this much of both ends */
};

/* A bit for each of 16 pixels. */
static const guint16 DASHES[] = {0x07ff, 0x1f1f, 0x18ff, 0x3333};

typedef struct {
    float top; /* above bottom unless empty */
    float bottom;
} InkColumn;

static const InkColumn NO_SPAN = {INFINITY, -INFINITY};

struct Stroke {
    Box bounds;
    int count;
    InkColumn slices[]; /* `count`, between empty margins that the pen can reach into */
};

Stroke *stroke_new(Box bounds) {
    int count = (int)fmax(box_width(bounds), 0) * SLICES + 1;
    Stroke *stroke = g_malloc(sizeof *stroke + (count + 2 * MARGIN) * sizeof(InkColumn));
    stroke->bounds = bounds;
    stroke->count = count;
    for (int i = 0; i < count + 2 * MARGIN; i++)
        stroke->slices[i] = NO_SPAN;
    return stroke;
}

void stroke_free(Stroke *stroke) {
    g_free(stroke);
}

static inline void span_join(InkColumn *span, float top, float bottom) {
    span->top = MIN(span->top, top);
    span->bottom = MAX(span->bottom, bottom);
}

static inline void reach(Stroke *stroke, int slice, double y) {
    float inside = (float)CLAMP(y, stroke->bounds.top, stroke->bounds.bottom);
    span_join(&stroke->slices[MARGIN + slice], inside, inside);
}

void stroke_add(Stroke *stroke, double x0, double y0, double x1, double y1) {
    double from = (x0 - stroke->bounds.left) * SLICES;
    double to = (x1 - stroke->bounds.left) * SLICES;
    if (to < 0 || from >= stroke->count || to < from)
        return;
    int first = (int)MAX(from, 0);
    int last = (int)MIN(to, stroke->count - 1);
    if (from >= 0)
        reach(stroke, first, y0);
    if (to < stroke->count)
        reach(stroke, last, y1);
    int last_border = to < stroke->count ? last : stroke->count;
    for (int border = from < 0 ? 0 : first + 1; border <= last_border; border++) {
        double y = y0 + (y1 - y0) * ((border - from) / (to - from));
        reach(stroke, MAX(border - 1, 0), y);
        reach(stroke, MIN(border, last), y);
    }
}

double stroke_mean_height(const Stroke *stroke) {
    double sum = 0;
    for (int i = MARGIN; i < MARGIN + stroke->count; i++)
        sum += MAX(stroke->slices[i].bottom - stroke->slices[i].top, 0);
    return sum * SLICES / stroke->count;
}

/* `alpha` is out of 256. */
static inline void blend(guint32 *pixel, guint32 colour, guint32 alpha) {
    guint32 red_blue = (colour & 0xff00ff) * alpha + (*pixel & 0xff00ff) * (256 - alpha);
    guint32 green = (colour & 0xff00) * alpha + (*pixel & 0xff00) * (256 - alpha);
    *pixel = ((red_blue & 0xff00ff00) | (green & 0xff0000)) >> 8;
}

typedef struct {
    Pen pen;
    guint32 *pixels;
    int stride;
    int height;
    int dash_origin; /* the x at which a dash begins */
    int *changes;    /* for each row, how the coverage differs from the row above; zero when idle */
} Painter;

/* A span that begins or ends part of the way down a pixel changes two rows. */
static inline void add_edge(Painter *painter, float y, int alpha) {
    y = CLAMP(y, 0, painter->height);
    int row = (int)y;
    int later = (int)((y - row) * alpha);
    painter->changes[row] += alpha - later;
    painter->changes[row + 1] += later;
}

static gboolean is_inked(guint pattern, int x, int y, int top, int bottom) {
    gboolean steep = bottom - top > STEEP_HEIGHT;
    if (steep && (y < top + TIP_HEIGHT || y > bottom - TIP_HEIGHT))
        return TRUE;
    return (DASHES[(pattern - 1) % G_N_ELEMENTS(DASHES)] >> ((steep ? y : x) % 16)) & 1;
}

static void paint_column(Painter *painter, int x, const InkColumn spans[SLICES]) {
    const Pen pen = painter->pen;
    int slice_alpha = (int)(256 * pen.opacity / SLICES);
    InkColumn whole = NO_SPAN;
    for (int i = 0; i < SLICES; i++) {
        if (spans[i].top > spans[i].bottom)
            continue;
        add_edge(painter, spans[i].top, slice_alpha);
        add_edge(painter, spans[i].bottom, -slice_alpha);
        span_join(&whole, spans[i].top, spans[i].bottom);
    }
    if (whole.top > whole.bottom)
        return;
    int top = CLAMP((int)whole.top, 0, painter->height);
    int bottom = CLAMP((int)whole.bottom, 0, painter->height);
    int last = MIN(bottom, painter->height - 1);
    const int *changes = painter->changes;
    guint32 *pixels = painter->pixels + x;
    gsize stride = painter->stride;
    int alpha = 0;
    for (int y = top; y <= last; y++) {
        alpha += changes[y];
        if (!pen.pattern || is_inked(pen.pattern, MAX(x - painter->dash_origin, 0), y, top, bottom))
            blend(&pixels[y * stride], pen.colour, alpha);
    }
    memset(&painter->changes[top], 0, (bottom - top + 2) * sizeof *changes);
}

void stroke_paint(const Stroke *stroke, Canvas *canvas, Pen pen) {
    cairo_surface_t *image = cairo_get_target(canvas->cairo);
    cairo_surface_flush(image);
    int height = cairo_image_surface_get_height(image);
    g_autofree int *changes = g_new0(int, height + 2);
    Painter painter = {pen,
                       (guint32 *)cairo_image_surface_get_data(image),
                       cairo_image_surface_get_stride(image) / (int)sizeof(guint32),
                       height,
                       (int)stroke->bounds.left,
                       changes};

    /* The round pen reaches `radius` slices to each side, and `rise` pixels up and down there. */
    int radius = (int)ceil(pen.width * SLICES / 2) - 1;
    float rise[MAX_PEN * SLICES] = {0};
    for (int i = 0; i <= radius; i++)
        rise[i] = (float)sqrt(pow(pen.width / 2, 2) - pow((double)i / SLICES, 2));

    for (int column = -MAX_PEN / 2; column <= stroke->count / SLICES + MAX_PEN / 2; column++) {
        int x = (int)stroke->bounds.left + column;
        if (x < 0 || x >= cairo_image_surface_get_width(image))
            continue;
        InkColumn spans[SLICES];
        for (int i = 0; i < SLICES; i++) {
            const InkColumn *centre = &stroke->slices[MARGIN + column * SLICES + i];
            spans[i] = NO_SPAN;
            for (int side = -radius; side <= radius; side++)
                span_join(&spans[i], centre[side].top - rise[ABS(side)],
                          centre[side].bottom + rise[ABS(side)]);
        }
        paint_column(&painter, x, spans);
    }
    cairo_surface_mark_dirty(image);
}
