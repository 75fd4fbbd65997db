/* Means over time of step series that change too often to be read: drawn as they are, they would
 * be a barcode. */
#pragma once

#include "charts/chart.h"

/* Turns steps into those of their means, one for each `width` of x, counted from 0. Gaps have no
 * weight. */
typedef struct {
    GArray *means; /* ChartPoint */
    double width;
    double start; /* of the open stretch */
    double end;
    double sum;
    double known;
    ChartPoint last;
} MeanLine;

MeanLine mean_line_start(GArray *means, double width);
/* x must not fall. */
void mean_line_add(MeanLine *line, ChartPoint point);
void mean_line_finish(MeanLine *line);

/* The round width of x over which to take means in a plot of that many pixels, or 0 if the chart
 * can be read as it is. */
double chart_mean_width(const Chart *chart, double pixels);
/* A new array of ChartPoint. NULL for a width of 0, and for a series that has no mean. */
GArray *series_means(const Series *series, double width);
/* "0.5 s" */
char *mean_width_words(const Chart *chart, double width);
