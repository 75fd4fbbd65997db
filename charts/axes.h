/* Draws scales beside a plot: ticks, their labels, grid lines and the axis's title. */
#pragma once

#include "charts/canvas.h"
#include "charts/scale.h"

enum {
    X_TICK_SPACING = 90,
    Y_TICK_SPACING = 40,
    X_TICKS_HEIGHT = 26,
    AXIS_TITLE_SIZE = 24, /* across the text */
    LABEL_GAP = 8,
    LAST_TICK_OVERHANG = 16, /* room for the half of an x label that lies past the plot */
};

typedef enum { SIDE_LEFT, SIDE_RIGHT } AxisSide;

/* 0 for an axis with neither label nor unit. */
double axis_title_size(const ChartAxis *axis);
/* "Load (%)", centred on the plot. `x` and `y` are the outer edge of its room. */
void axis_draw_x_title(Canvas *canvas, const ChartAxis *axis, Box plot, double y);
void axis_draw_y_title(Canvas *canvas, const ChartAxis *axis, Box plot, AxisSide side, double x);

double axis_y_ticks_width(Canvas *canvas, const Scale *scale);
void axis_draw_y_ticks(Canvas *canvas, const Scale *scale, Box plot, AxisSide side);
void axis_draw_x_ticks(Canvas *canvas, const Scale *scale, Box plot);
void axis_draw_y_grid(Canvas *canvas, const Scale *scale, Box plot);
void axis_draw_x_grid(Canvas *canvas, const Scale *scale, Box plot);

/* New names (char *), shortened to about that width so that they still differ. */
GPtrArray *axis_short_names(Canvas *canvas, const GPtrArray *names, double width);
/* Names (char *) of equal rows or columns. Where they are crowded, only every nth is drawn. */
double axis_names_width(Canvas *canvas, const GPtrArray *names, double at_most);
void axis_draw_row_names(Canvas *canvas, const GPtrArray *names, Box plot, double width);
/* `area` is the room for the plot and the names together. */
double axis_column_names_height(Canvas *canvas, const GPtrArray *names, Box area);
void axis_draw_column_names(Canvas *canvas, const GPtrArray *names, Box plot, double height);
/* Level names for x = 0, 1, ... of a scale: as many as fit, the last among them. */
void axis_draw_x_names(Canvas *canvas, const GPtrArray *names, const Scale *scale, Box plot);

void plot_draw_no_data(Canvas *canvas, Box plot);
