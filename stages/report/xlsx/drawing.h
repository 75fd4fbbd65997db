/* A Chart on its way to being one of Excel's own. Its points go to new columns of the chart_data
 * sheet: the chart's name in row 1, a header in row 2, and the values below. */
#pragma once

#include "stages/report/xlsx/parts.h"

enum { MAX_SERIES = 255 /* Excel's */, MAX_NAMED_ROWS = 64 };
enum { INK = 0x404040, FRAME = 0xBFBFBF };

typedef struct {
    const Chart *chart;
    int axis;          /* the y axis whose series are drawn */
    gboolean has_twin; /* the other axis has a native chart too */
    Sheet *data;
    lxw_chart *native;
    guint series_count;      /* those that fit */
    GPtrArray *series_names; /* char *, as shown */
    guint drawn;
    guint categories;   /* those that fit; 0 over a numeric x */
    gboolean bottom_up; /* the last category is written first */
    double mean_width;  /* from chart_mean_width(): the means are drawn in place of the steps */
    gboolean thinned;
    GArray *x_points; /* what the newest x column holds */
    guint x_column;
    double x_min;
    double x_max;
} Drawing;

static inline const Series *chart_series_at(const Chart *chart, guint index) {
    return chart->series->pdata[index];
}

static inline guint drawing_place_of(const Drawing *drawing, guint category) {
    return drawing->bottom_up ? drawing->categories - 1 - category : category;
}

gboolean series_has_values(const Series *series);
/* The series on that y axis that fit and have values. */
guint chart_count_drawn(const Chart *chart, int axis);
lxw_color_t native_colour(const Chart *chart, guint index);
char *axis_title(const ChartAxis *axis);

/* New names (char *), short enough for an axis or a legend. */
GPtrArray *drawing_short_names(const GPtrArray *names);
/* Returns the new column. */
guint drawing_add_column(Drawing *drawing, const char *header);
/* Makes it the x column, and returns how many it holds. */
guint drawing_add_categories(Drawing *drawing, guint at_most);
void drawing_write(Drawing *drawing, guint index, guint column, double value);
/* A series over the newest x column. */
lxw_chart_series *drawing_add_series(Drawing *drawing, guint column, guint count);
/* The title of the bottom axis, and under it what a reader must know of the chart. */
char *drawing_caption(const Drawing *drawing, const ChartAxis *bottom);

void native_set_title(lxw_chart_title *title, const char *text);
void native_style_axis(lxw_chart_axis *native, const char *title, gboolean gridlines);
/* An end that is NaN is left to Excel. */
void native_set_range(lxw_chart_axis *native, double min, double max);

/* native_lines.c and native_bars.c. Each makes `native`, with its series and axes. */
void draw_lines(Drawing *drawing, lxw_workbook *workbook);
void draw_bars(Drawing *drawing, lxw_workbook *workbook);
