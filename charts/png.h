/* Charts as PNG images. Any number of threads can draw at once. */
#pragma once

#include <stdio.h>

#include "charts/chart.h"

enum { CHART_WIDTH = 1400, CHART_HEIGHT = 640 };

typedef struct {
    const char *caption; /* says what the data is from, such as a run's name; can be NULL */
    int width;
    int height; /* 0 fits the content */
} ChartPage;

gboolean chart_write_png(const Chart *chart, const ChartPage *page, FILE *stream, GError **error);
/* Stacks CHART_XY charts (Chart *) over one shared x axis. */
gboolean chart_write_stacked_png(const GPtrArray *charts, const char *title, const ChartPage *page,
                                 FILE *stream, GError **error);

/* Does ahead of time what the first chart would wait for. */
void chart_load_fonts(void);
/* Changes when the fonts that charts are drawn with do. */
char *chart_font_identity(void);
