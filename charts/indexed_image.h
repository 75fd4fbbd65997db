/* Reduces an image to 256 colours, so that a third of the bytes are left to compress.
 * A chart's flat colours stay exact; the blends on smoothed edges move to a near colour. */
#pragma once

#include <cairo.h>
#include <glib.h>

enum { MAX_COLOURS = 256 };

typedef struct {
    int width;
    int height;
    int colour_count;
    guint32 colours[MAX_COLOURS]; /* 0xRRGGBB */
    guint8 rows[]; /* as in a PNG: each is a 0, for no filter, and then indexes into `colours` */
} IndexedImage;

/* `image` is RGB24. Free the result with g_free(). */
IndexedImage *indexed_image_new(cairo_surface_t *image);
