#include "charts/canvas.h"

#include <gio/gio.h>
#include <math.h>

enum { PARAGRAPH_LINES = 3, HATCH_SPACING = 7, MAX_KEPT_BYTES = 12 << 20 };

/* Loading the fonts takes as long as several charts, and fresh memory for the pixels as long as
 * one. So a freed canvas waits for the next chart, on whichever thread. */
static GSList *idle; /* Canvas * */
G_LOCK_DEFINE_STATIC(idle);

Canvas *canvas_new(void) {
    G_LOCK(idle);
    Canvas *canvas = idle ? idle->data : NULL;
    idle = g_slist_remove(idle, canvas);
    G_UNLOCK(idle);
    return canvas ? canvas : g_memdup2(&(Canvas){typesetter_new()}, sizeof *canvas);
}

void canvas_free(Canvas *canvas) {
    if (!canvas)
        return;
    g_clear_pointer(&canvas->cairo, cairo_destroy);
    if (canvas->pixel_bytes > MAX_KEPT_BYTES) {
        g_clear_pointer(&canvas->pixels, g_free);
        canvas->pixel_bytes = 0;
    }
    G_LOCK(idle);
    idle = g_slist_prepend(idle, canvas);
    G_UNLOCK(idle);
}

gboolean canvas_open(Canvas *canvas, int width, int height, GError **error) {
    /* Cairo would clear its own buffer to black first, and fills more slowly. */
    G_STATIC_ASSERT(PAPER == 0xffffff);
    gsize bytes = (gsize)width * height * sizeof(guint32);
    if (bytes > canvas->pixel_bytes) {
        canvas->pixels = g_realloc(canvas->pixels, bytes);
        canvas->pixel_bytes = bytes;
    }
    memset(canvas->pixels, 0xff, bytes);
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (guint8 *)canvas->pixels, CAIRO_FORMAT_RGB24, width, height, width * (int)sizeof(guint32));
    canvas->cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    return canvas_check(canvas, error);
}

gboolean canvas_check(const Canvas *canvas, GError **error) {
    cairo_status_t status = cairo_status(canvas->cairo);
    if (status == CAIRO_STATUS_SUCCESS)
        return TRUE;
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "cannot draw the chart: %s",
                cairo_status_to_string(status));
    return FALSE;
}

void canvas_set_colour(Canvas *canvas, guint32 colour) {
    cairo_set_source_rgb(canvas->cairo, (colour >> 16) / 255.0, ((colour >> 8) & 0xff) / 255.0,
                         (colour & 0xff) / 255.0);
}

static void add_rectangle(cairo_t *cairo, Box box) {
    cairo_rectangle(cairo, round(box.left), round(box.top), round(box.right) - round(box.left),
                    round(box.bottom) - round(box.top));
}

void canvas_fill(Canvas *canvas, Box box, guint32 colour) {
    canvas_set_colour(canvas, colour);
    add_rectangle(canvas->cairo, box);
    cairo_fill(canvas->cairo);
}

void canvas_fill_patterned(Canvas *canvas, Box box, guint32 colour, guint pattern) {
    canvas_fill(canvas, box, colour);
    if (pattern == 0)
        return;
    cairo_t *cairo = canvas->cairo;
    cairo_surface_t *tile =
        cairo_image_surface_create(CAIRO_FORMAT_A8, HATCH_SPACING, HATCH_SPACING);
    guint8 *alpha = cairo_image_surface_get_data(tile);
    int stride = cairo_image_surface_get_stride(tile);
    for (int row = 0; alpha && row < HATCH_SPACING; row++) {
        if (pattern % 3 != 1)
            alpha[row * stride + row] = 0xff;
        if (pattern % 3 != 2)
            alpha[row * stride + HATCH_SPACING - 1 - row] = 0xff;
    }
    cairo_surface_mark_dirty(tile);
    cairo_pattern_t *hatch = cairo_pattern_create_for_surface(tile);
    cairo_pattern_set_extend(hatch, CAIRO_EXTEND_REPEAT);
    cairo_save(cairo);
    add_rectangle(cairo, box);
    cairo_clip(cairo);
    canvas_set_colour(canvas, PAPER);
    cairo_mask(cairo, hatch);
    cairo_restore(cairo);
    cairo_pattern_destroy(hatch);
    cairo_surface_destroy(tile);
}

double canvas_text_width(Canvas *canvas, Font font, const char *text) {
    int width;
    pango_layout_get_pixel_size(typeset(canvas->typesetter, font, text, 0, 1), &width, NULL);
    return width;
}

void canvas_text(Canvas *canvas, const char *text, double x, double y, TextStyle style) {
    if (!text || !*text)
        return;
    PangoLayout *layout = typeset(canvas->typesetter, style.font, text, style.max_width, 1);
    int width;
    pango_layout_get_pixel_size(layout, &width, NULL);
    /* By the baseline, as a fallback font changes the height of a line. */
    double size = pango_units_to_double(
        pango_font_description_get_size(pango_layout_get_font_description(layout)));
    cairo_t *cairo = canvas->cairo;
    cairo_save(cairo);
    cairo_translate(cairo, round(x), round(y));
    cairo_rotate(cairo, -style.angle);
    cairo_move_to(cairo, -round(width * (double)style.align / ALIGN_END), round(size * 0.36));
    canvas_set_colour(canvas, style.colour);
    pango_cairo_show_layout_line(cairo, pango_layout_get_line_readonly(layout, 0));
    cairo_new_path(cairo);
    cairo_restore(cairo);
}

double canvas_paragraph_height(Canvas *canvas, const char *text, double width) {
    if (!text || !*text)
        return 0;
    return LINE_HEIGHT * pango_layout_get_line_count(
                             typeset(canvas->typesetter, FONT_BODY, text, width, PARAGRAPH_LINES));
}

void canvas_paragraph(Canvas *canvas, const char *text, double left, double top, double width) {
    PangoLayout *layout = typeset(canvas->typesetter, FONT_BODY, text, width, PARAGRAPH_LINES);
    canvas_set_colour(canvas, MUTED_INK);
    for (int line = 0; line < pango_layout_get_line_count(layout); line++) {
        cairo_move_to(canvas->cairo, round(left), round(top + (line + 0.75) * LINE_HEIGHT));
        pango_cairo_show_layout_line(canvas->cairo, pango_layout_get_line_readonly(layout, line));
    }
    cairo_new_path(canvas->cairo);
}
