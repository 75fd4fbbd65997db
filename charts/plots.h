/* The kinds of plot, a file each. One fills an area with its data and its axes. */
#pragma once

#include "charts/canvas.h"
#include "charts/chart.h"

typedef struct {
    const Chart *chart;
    Box area;
    double mean_width; /* from chart_mean_width() */
} Panel;

/* Panels one above another, aligned over one x axis. Only the last labels it. */
void plot_line_panels(Canvas *canvas, const Panel *panels, guint count);

void plot_bars(Canvas *canvas, const Chart *chart, Box area);
void plot_heat_map(Canvas *canvas, const Chart *chart, Box area);
void plot_flame(Canvas *canvas, const Chart *chart, Box area);
void plot_timeline(Canvas *canvas, const Chart *chart, Box area);

/* The height of area that suits a plot's rows. */
double plot_timeline_height(const Chart *chart);
double plot_bar_rows_height(const Chart *chart);
double plot_heat_map_height(const Chart *chart);
double plot_flame_height(const Chart *chart, double width);
