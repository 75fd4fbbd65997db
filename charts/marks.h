/* Series that are drawn as shapes, not as lines: marks and bands. */
#pragma once

#include "charts/canvas.h"
#include "charts/scale.h"

/* A dot, or if alarming a larger diamond, which stands out without its colour. */
void mark_draw(Canvas *canvas, double x, double y, guint32 colour, gboolean alarming);

void marks_draw(Canvas *canvas, const Series *series, const Scale *x, const Scale *y,
                guint32 colour);
void band_draw(Canvas *canvas, const Series *series, const Scale *x, const Scale *y,
               guint32 colour);
/* Paints what lies under a step series. */
void area_draw(Canvas *canvas, const Series *series, const Scale *x, const Scale *y,
               guint32 colour);
