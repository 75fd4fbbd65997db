/* A chart's shades: a strip of labels above the plot, and a tint behind it. */
#pragma once

#include "charts/canvas.h"
#include "charts/chart.h"
#include "charts/scale.h"

/* Pale enough for text in INK. */
guint32 shade_colour(const Shade *shade);

/* The room that the labels need. */
double shades_height(const Chart *chart);
/* Whether the labels of one serve the other too. */
gboolean shades_are_equal(const Chart *a, const Chart *b);
/* In the room above the plot. */
void shades_draw_labels(Canvas *canvas, const Chart *chart, const Scale *x, Box plot);
void shades_draw_tints(Canvas *canvas, const Chart *chart, const Scale *x, Box plot);
