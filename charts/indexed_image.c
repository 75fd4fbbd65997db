#include "charts/indexed_image.h"

#include <math.h>

/* The loops over a block or over lanes have a fixed length, so that the compiler vectorises them.
 */
enum { SHADE_KEYS = 1 << 16, RGB_MASK = 0xffffff, BLOCK = 16, LANES = 16, FLAT_RUN = 8 };

/* The colours that agree in their top 5, 6 and 5 bits. */
typedef struct {
    guint32 colour; /* the one with the longest run, which is the flat one */
    guint32 longest_run;
    guint32 pixels;
} Shade;

typedef struct {
    guint16 shade;
    guint16 length;
} Run;

/* The runs of a row, and the rows after it that are the same. */
typedef struct {
    guint runs;
    guint repeats;
} Band;

typedef struct {
    guint32 *shade_numbers; /* by key, from 1 */
    GArray *shades;         /* Shade */
    GArray *bands;          /* Band */
    GArray *runs;           /* Run */
} Survey;

/* How well LANES shades are shown by the colours chosen so far. */
typedef struct {
    float red[LANES];
    float green[LANES];
    float blue[LANES];
    float weight[LANES];
    float error[LANES]; /* squared distance to the nearest colour */
    int index[LANES];   /* of that colour */
} Fits;

static inline guint shade_key(guint32 colour) {
    return ((colour >> 8) & 0xf800) | ((colour >> 5) & 0x7e0) | ((colour >> 3) & 0x1f);
}

static inline gboolean block_is(const guint32 *block, guint32 colour) {
    guint32 differences = 0;
    for (int i = 0; i < BLOCK; i++)
        differences |= block[i] ^ colour;
    return !differences;
}

static inline int run_end(const guint32 *row, int start, int width) {
    int end = start + 1;
    if (end == width || row[end] != row[start])
        return end;
    while (end + BLOCK <= width && block_is(row + end, row[start]))
        end += BLOCK;
    while (end < width && row[end] == row[start])
        end++;
    return end;
}

static void survey_band(Survey *survey, const guint32 *row, int width, guint repeats) {
    Band band = {0, repeats};
    guint first = survey->runs->len;
    Run *runs = (Run *)g_array_set_size(survey->runs, first + width)->data + first;
    for (int start = 0, end; start < width; start = end, band.runs++) {
        end = run_end(row, start, width);
        guint32 *number = &survey->shade_numbers[shade_key(row[start])];
        if (*number == 0)
            *number = g_array_set_size(survey->shades, survey->shades->len + 1)->len;
        Run run = runs[band.runs] = (Run){*number - 1, end - start};
        Shade *shade = &g_array_index(survey->shades, Shade, run.shade);
        shade->pixels += run.length * (1 + repeats);
        if (run.length > shade->longest_run) {
            shade->longest_run = run.length;
            shade->colour = row[start] & RGB_MASK;
        }
    }
    g_array_set_size(survey->runs, first + band.runs);
    g_array_append_val(survey->bands, band);
}

static void survey_image(Survey *survey, const guint32 *pixels, int width, int height) {
    for (int y = 0, next; y < height; y = next) {
        const guint32 *row = pixels + (gsize)y * width; /* RGB24 rows have no padding */
        next = y + 1;
        while (next < height && !memcmp(row, pixels + (gsize)next * width, width * sizeof *row))
            next++;
        survey_band(survey, row, width, next - y - 1);
    }
}

static Fits *fits_new(const GArray *shades) {
    Fits *all = g_new0(Fits, shades->len / LANES + 1);
    for (guint i = 0; i < shades->len; i++) {
        const Shade *shade = &g_array_index(shades, Shade, i);
        Fits *fits = &all[i / LANES];
        fits->red[i % LANES] = shade->colour >> 16;
        fits->green[i % LANES] = (shade->colour >> 8) & 0xff;
        fits->blue[i % LANES] = shade->colour & 0xff;
        fits->weight[i % LANES] = sqrtf(shade->pixels) * MIN(shade->longest_run, FLAT_RUN);
        fits->error[i % LANES] = (float)G_MAXINT32;
    }
    return all;
}

/* Returns the highest cost that is left, which is a shade's error by its weight. */
static float offer_colour(Fits *all, guint count, guint32 colour, int index) {
    float red = colour >> 16, green = (colour >> 8) & 0xff, blue = colour & 0xff;
    float worst[LANES] = {0};
    for (Fits *fits = all; fits < all + count; fits++) {
        for (int i = 0; i < LANES; i++) {
            float r = fits->red[i] - red, g = fits->green[i] - green, b = fits->blue[i] - blue;
            float error = r * r + 2 * g * g + b * b;
            int nearer = -(error < fits->error[i]);
            fits->index[i] = (index & nearer) | (fits->index[i] & ~nearer);
            fits->error[i] = MIN(error, fits->error[i]);
        }
        for (int i = 0; i < LANES; i++)
            worst[i] = MAX(fits->error[i] * fits->weight[i], worst[i]);
    }
    for (int i = 1; i < LANES; i++)
        worst[0] = MAX(worst[0], worst[i]);
    return worst[0];
}

static guint first_shade_at(const Fits *all, float cost) {
    for (const Fits *fits = all;; fits++)
        for (int i = 0; i < LANES; i++)
            if (fits->error[i] * fits->weight[i] >= cost)
                return (fits - all) * LANES + i;
}

/* Each new colour is that of the shade which is shown worst so far, for how much it is used. */
static void choose_colours(IndexedImage *image, const GArray *shades, Fits *fits) {
    for (guint worst = 0; shades->len && image->colour_count < MAX_COLOURS;) {
        int index = image->colour_count++;
        image->colours[index] = g_array_index(shades, Shade, worst).colour;
        float cost = offer_colour(fits, shades->len / LANES + 1, image->colours[index], index);
        if (cost == 0)
            return;
        worst = first_shade_at(fits, cost);
    }
}

static void write_rows(IndexedImage *image, const Survey *survey, const Fits *fits) {
    const Run *run = (const Run *)survey->runs->data;
    guint8 *out = image->rows;
    gsize stride = 1 + image->width;
    for (guint i = 0; i < survey->bands->len; i++) {
        Band band = g_array_index(survey->bands, Band, i);
        *out++ = 0;
        for (const Run *end = run + band.runs; run < end; out += run++->length) {
            int index = fits[run->shade / LANES].index[run->shade % LANES];
            if (run->length == 1)
                *out = index;
            else
                memset(out, index, run->length);
        }
        for (guint j = 0; j < band.repeats; j++, out += stride)
            memcpy(out, out - stride, stride);
    }
}

IndexedImage *indexed_image_new(cairo_surface_t *image) {
    cairo_surface_flush(image);
    int width = cairo_image_surface_get_width(image); /* which cairo keeps under 32,768 */
    int height = cairo_image_surface_get_height(image);
    g_autofree guint32 *shade_numbers = g_new0(guint32, SHADE_KEYS);
    g_autoptr(GArray) shades = g_array_new(FALSE, TRUE, sizeof(Shade));
    g_autoptr(GArray) bands = g_array_new(FALSE, FALSE, sizeof(Band));
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(Run));
    Survey survey = {shade_numbers, shades, bands, runs};
    survey_image(&survey, (const guint32 *)cairo_image_surface_get_data(image), width, height);

    IndexedImage *indexed = g_malloc(sizeof *indexed + (gsize)(1 + width) * height);
    *indexed = (IndexedImage){width, height};
    g_autofree Fits *fits = fits_new(shades);
    choose_colours(indexed, shades, fits);
    write_rows(indexed, &survey, fits);
    return indexed;
}
