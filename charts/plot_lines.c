/* Series over numbers or categories, on up to two y axes. */
#include "charts/axes.h"
#include "charts/marks.h"
#include "charts/mean_line.h"
#include "charts/palette.h"
#include "charts/plots.h"
#include "charts/shades.h"
#include "charts/stroke.h"
#include "charts/thinning.h"

enum {
    DOT_SPACING = 3,
    DOTTED_PITCH = 10,   /* categories this far apart get a dot each */
    CROWDED_POINTS = 16, /* in a pixel column: thinning them costs less than tracing them */
    NOISY_HEIGHT = 12,   /* a stroke_mean_height() past which a line hides the ones under it */
};

typedef struct {
    Box plot;
    Scale y[2];
    gboolean uses[2];
    gboolean has_data;
    gboolean names_shades;
} PlotScales;

typedef struct {
    Canvas *canvas;
    Stroke *stroke;
    Box plot;
    guint32 colour;
    double start_x; /* of the unbroken run of points */
    double x;       /* its last point */
    double y;
    gboolean in_run;
    double last_dot_x;
} Tracer;

/* A run too short to be seen as a line gets a dot. */
static void end_run(Tracer *tracer) {
    gboolean isolated = tracer->in_run && tracer->x - tracer->start_x < 1;
    tracer->in_run = FALSE;
    if (!isolated || tracer->x < fmax(tracer->plot.left, tracer->last_dot_x + DOT_SPACING) ||
        tracer->x > tracer->plot.right)
        return;
    mark_draw(tracer->canvas, tracer->x, CLAMP(tracer->y, tracer->plot.top, tracer->plot.bottom),
              tracer->colour, FALSE);
    tracer->last_dot_x = tracer->x;
}

static void trace_to(Tracer *tracer, double x, double y) {
    if (!tracer->in_run) {
        tracer->in_run = TRUE;
        tracer->start_x = tracer->x = x;
        tracer->y = y;
    }
    stroke_add(tracer->stroke, tracer->x, tracer->y, x, y);
    tracer->x = x;
    tracer->y = y;
}

static GArray *points_to_trace(const Series *series, const Scale *x) {
    guint columns = (guint)fmax(x->max_px - x->min_px, 1);
    if (series->points->len < CROWDED_POINTS * columns)
        return g_array_ref(series->points);
    Series thinned = {.points = g_array_new(FALSE, FALSE, sizeof(ChartPoint))};
    Thinning thinning;
    thinning_start(&thinning, &thinned, x->min, x->max, columns);
    for (guint i = 0; i < series->points->len; i++) {
        ChartPoint point = g_array_index(series->points, ChartPoint, i);
        if (isfinite(point.x))
            thinning_add(&thinning, point.x, isfinite(point.y) ? point.y : NAN);
    }
    thinning_finish(&thinning);
    return thinned.points;
}

typedef enum { LINE_PLAIN, LINE_UNDER_MEAN, LINE_MEAN } LineRole;

/* Draws `series` in the colour of the chart's series `index`. */
static void draw_line(Canvas *canvas, const Chart *chart, guint index, const Series *series,
                      LineRole role, const PlotScales *frame, const Scale *x_scale) {
    const Scale *y_scale = &frame->y[series->axis];
    Pen pen = {series_colour(chart, index), 2, 1, series_pattern(chart, index)};
    g_autoptr(Stroke) stroke = stroke_new(frame->plot);
    Tracer tracer = {canvas, stroke, frame->plot, pen.colour, .last_dot_x = -INFINITY};
    g_autoptr(GArray) points = points_to_trace(series, x_scale);
    for (guint i = 0; i < points->len; i++) {
        ChartPoint point = g_array_index(points, ChartPoint, i);
        if (!isfinite(point.x))
            continue;
        double x = scale_px(x_scale, point.x);
        if (series->style == SERIES_RULE && points->len == 1 && isfinite(point.y)) {
            trace_to(&tracer, frame->plot.left, scale_px(y_scale, point.y));
            x = frame->plot.right;
        }
        if (series->style == SERIES_STEP && tracer.in_run)
            trace_to(&tracer, x, tracer.y);
        if (isfinite(point.y))
            trace_to(&tracer, x, scale_px(y_scale, point.y));
        else
            end_run(&tracer);
    }
    end_run(&tracer);
    if (role == LINE_UNDER_MEAN) {
        pen = (Pen){pen.colour, 1, 0.25};
    } else if (role == LINE_PLAIN && chart->series->len > 1 &&
               stroke_mean_height(stroke) > NOISY_HEIGHT) {
        pen.width = 1.25;
        pen.opacity = 0.75;
    }
    stroke_paint(stroke, canvas, pen);
}

static void draw_series(Canvas *canvas, const Chart *chart, guint index, const PlotScales *frame,
                        const Scale *x, double mean_width) {
    const Series *series = chart->series->pdata[index];
    const Scale *y = &frame->y[series->axis];
    guint categories = chart->categories->len;
    gboolean dotted = series->style == SERIES_LINE && categories > 0 &&
                      box_width(frame->plot) / categories >= DOTTED_PITCH;
    if (series->style != SERIES_MARKS && series->style != SERIES_BAND && !series->filled)
        draw_line(canvas, chart, index, series,
                  mean_width > 0 && series->style == SERIES_STEP ? LINE_UNDER_MEAN : LINE_PLAIN,
                  frame, x);
    if (series->style == SERIES_MARKS || dotted)
        marks_draw(canvas, series, x, y, series_colour(chart, index));
}

static void draw_means(Canvas *canvas, const Chart *chart, const PlotScales *frame, const Scale *x,
                       double width) {
    for (guint i = 0; i < chart->series->len; i++) {
        Series mean = *(const Series *)chart->series->pdata[i];
        g_autoptr(GArray) points = series_means(&mean, width);
        mean.points = points;
        if (points)
            draw_line(canvas, chart, i, &mean, LINE_MEAN, frame, x);
    }
}

static void draw_bands(Canvas *canvas, const Chart *chart, const PlotScales *frame,
                       const Scale *x) {
    for (guint i = 0; i < chart->series->len; i++) {
        const Series *series = chart->series->pdata[i];
        if (series->style == SERIES_BAND)
            band_draw(canvas, series, x, &frame->y[series->axis], series_colour(chart, i));
    }
}

/* Their outlines show a last value that holds for no time. */
static void draw_areas(Canvas *canvas, const Chart *chart, const PlotScales *frame,
                       const Scale *x) {
    for (guint i = chart->series->len; i-- > 0;) {
        const Series *series = chart->series->pdata[i];
        if (!series->filled)
            continue;
        area_draw(canvas, series, x, &frame->y[series->axis], series_colour(chart, i));
        draw_line(canvas, chart, i, series, LINE_PLAIN, frame, x);
    }
}

/* All but the plot's left and right, which the panels must agree on. */
static PlotScales fit_frame(const Panel *panel, double x_axis_height, gboolean names_shades) {
    const Chart *chart = panel->chart;
    PlotScales frame = {.plot = panel->area, .names_shades = names_shades};
    frame.plot.top += names_shades ? shades_height(chart) : 0;
    frame.plot.bottom -= x_axis_height;
    for (guint i = 0; i < chart->series->len; i++)
        frame.uses[((const Series *)chart->series->pdata[i])->axis] = TRUE;
    frame.uses[SIDE_LEFT] |= !frame.uses[SIDE_RIGHT];
    for (int axis = 0; axis < 2; axis++) {
        Range range = chart_y_range(chart, axis);
        frame.has_data |= range.low <= range.high;
        double spacing = fmin(Y_TICK_SPACING, fmax(box_height(frame.plot) / 7, LINE_HEIGHT));
        frame.y[axis] = scale_fit(&chart->y[axis], range, ENDS_AT_TICKS, frame.plot.bottom,
                                  frame.plot.top, spacing);
    }
    return frame;
}

static double margin_of(Canvas *canvas, const Chart *chart, const PlotScales *frame,
                        AxisSide side) {
    if (!frame->uses[side])
        return LAST_TICK_OVERHANG;
    return axis_title_size(&chart->y[side]) + axis_y_ticks_width(canvas, &frame->y[side]);
}

static Scale fit_shared_x(const Panel *panels, guint count, double left, double right) {
    Range shared = RANGE_EMPTY;
    for (guint i = 0; i < count; i++) {
        const ChartAxis *axis = &panels[i].chart->x;
        guint categories = panels[i].chart->categories->len;
        Range data = categories ? (Range){-0.5, categories - 0.5} : chart_x_range(panels[i].chart);
        range_include(&shared, isfinite(axis->min) ? axis->min : data.low);
        range_include(&shared, isfinite(axis->max) ? axis->max : data.high);
    }
    const ChartAxis unfixed = {.min = NAN, .max = NAN};
    return scale_fit(&unfixed, shared, ENDS_AT_DATA, left, right, X_TICK_SPACING);
}

static void draw_panel(Canvas *canvas, const Panel *panel, const PlotScales *frame,
                       const Scale *x) {
    const Chart *chart = panel->chart;
    Box plot = frame->plot;
    shades_draw_tints(canvas, chart, x, plot);
    if (frame->names_shades)
        shades_draw_labels(canvas, chart, x, plot);
    draw_bands(canvas, chart, frame, x);
    if (chart->categories->len == 0)
        axis_draw_x_grid(canvas, x, plot);
    axis_draw_y_grid(canvas, &frame->y[frame->uses[SIDE_LEFT] ? SIDE_LEFT : SIDE_RIGHT], plot);
    canvas_fill(canvas, (Box){plot.left, plot.bottom, plot.right, plot.bottom + 1}, AXIS_INK);
    for (AxisSide side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        if (!frame->uses[side])
            continue;
        axis_draw_y_ticks(canvas, &frame->y[side], plot, side);
        axis_draw_y_title(canvas, &chart->y[side], plot, side,
                          side == SIDE_LEFT ? panel->area.left : panel->area.right);
    }
    draw_areas(canvas, chart, frame, x);
    for (guint i = 0; i < chart->series->len; i++)
        draw_series(canvas, chart, i, frame, x, panel->mean_width);
    draw_means(canvas, chart, frame, x, panel->mean_width);
    if (!frame->has_data)
        plot_draw_no_data(canvas, plot);
}

void plot_line_panels(Canvas *canvas, const Panel *panels, guint count) {
    if (count == 0)
        return;
    const Panel *last = &panels[count - 1];
    double x_axis_height = X_TICKS_HEIGHT + axis_title_size(&last->chart->x);
    g_autofree PlotScales *frames = g_new(PlotScales, count);
    double left = last->area.left;
    double right = last->area.right;
    for (guint i = 0; i < count; i++) {
        const Panel *panel = &panels[i];
        frames[i] = fit_frame(panel, panel == last ? x_axis_height : 0,
                              !i || !shades_are_equal(panels[i - 1].chart, panel->chart));
        left =
            fmax(left, panel->area.left + margin_of(canvas, panel->chart, &frames[i], SIDE_LEFT));
        right = fmin(right,
                     panel->area.right - margin_of(canvas, panel->chart, &frames[i], SIDE_RIGHT));
    }
    Scale x = fit_shared_x(panels, count, left, right);
    for (guint i = 0; i < count; i++) {
        frames[i].plot.left = left;
        frames[i].plot.right = right;
        if (i == count - 1) {
            if (last->chart->categories->len > 0)
                axis_draw_x_names(canvas, last->chart->categories, &x, frames[i].plot);
            else
                axis_draw_x_ticks(canvas, &x, frames[i].plot);
            axis_draw_x_title(canvas, &last->chart->x, frames[i].plot, last->area.bottom);
        }
        draw_panel(canvas, &panels[i], &frames[i], &x);
    }
}
