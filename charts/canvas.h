/* An image being drawn, and its text. Lengths are pixels; colours are 0xRRGGBB.
 * Text is never markup, and its control characters are drawn as spaces. */
#pragma once

#include "charts/typesetter.h"

enum { INK = 0x222222, MUTED_INK = 0x5f6368, AXIS_INK = 0x8a8f94, GRID_INK = 0xe6e8ea };
enum { PAPER = 0xffffff, LINE_HEIGHT = 18 };

typedef struct {
    double left;
    double top;
    double right;
    double bottom;
} Box;

typedef enum { ALIGN_START, ALIGN_CENTRE, ALIGN_END } Align;

typedef struct {
    Font font;
    guint32 colour;
    Align align;
    double max_width; /* longer text loses its middle; 0 for no limit */
    double angle;     /* radians, anticlockwise about the anchor */
} TextStyle;

typedef struct {
    Typesetter *typesetter;
    cairo_t *cairo; /* NULL until canvas_open() */
    guint32 *pixels;
    gsize pixel_bytes; /* allocated */
} Canvas;

/* Text can be measured at once, so that the size of the image can depend on it. */
Canvas *canvas_new(void);
void canvas_free(Canvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Canvas, canvas_free)
gboolean canvas_open(Canvas *canvas, int width, int height, GError **error);
/* Fails if anything drawn so far did. */
gboolean canvas_check(const Canvas *canvas, GError **error);

void canvas_set_colour(Canvas *canvas, guint32 colour);
/* Snaps to whole pixels. */
void canvas_fill(Canvas *canvas, Box box, guint32 colour);
/* The same, hatched by a series_pattern(). */
void canvas_fill_patterned(Canvas *canvas, Box box, guint32 colour, guint pattern);

double canvas_text_width(Canvas *canvas, Font font, const char *text);
/* One line, with its middle at y. NULL draws nothing. */
void canvas_text(Canvas *canvas, const char *text, double x, double y, TextStyle style);
/* Muted text wrapped to a few lines. */
double canvas_paragraph_height(Canvas *canvas, const char *text, double width);
void canvas_paragraph(Canvas *canvas, const char *text, double left, double top, double width);

static inline double box_width(Box box) {
    return box.right - box.left;
}

static inline double box_height(Box box) {
    return box.bottom - box.top;
}
