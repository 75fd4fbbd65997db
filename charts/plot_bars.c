/* Grouped and stacked bars, upright or horizontal. Chart.x describes the categories and
 * Chart.y[0] the values, whichever way the bars grow. */
#include "charts/axes.h"
#include "charts/palette.h"
#include "charts/plots.h"

enum {
    ROW_HEIGHT = 28,
    GROUPED_BAR_HEIGHT = 16,
    MAX_THICKNESS = 110,
    VALUE_HEIGHT = 12,
    VALUE_GAP = 4,
    VALUE_WIDTH = 52, /* kept free past the longest horizontal bar */
    DIGIT_WIDTH = 7,
};

static const double FILLED_SHARE = 0.76; /* of a category's room */
static const double NAMES_SHARE = 0.34;  /* of the width, at most */

typedef struct {
    Canvas *canvas;
    const Chart *chart;
    gboolean stacked;
    Box area;
    Box plot;
    Scale scale;
    Range *stacks;  /* for each category, how far its bars reach each way from zero */
    double *totals; /* for each category, its whole stack above zero */
} Bars;

typedef struct {
    double centre; /* pixels, across the bar */
    double thickness;
    double from; /* pixels, along it */
    double to;
} Bar;

double plot_bar_rows_height(const Chart *chart) {
    double group = chart->kind == CHART_BARS ? chart->series->len * GROUPED_BAR_HEIGHT : 0;
    return MAX(chart->categories->len, 3) * fmax(ROW_HEIGHT, group / FILLED_SHARE) +
           X_TICKS_HEIGHT + AXIS_TITLE_SIZE;
}

static gboolean is_drawable(const Chart *chart, ChartPoint point) {
    return isfinite(point.y) && point.x >= 0 && point.x < chart->categories->len;
}

/* Returns the values at the base and the tip of the point's bar, as low and high. */
static Range pile_up(Bars *bars, ChartPoint point) {
    if (!bars->stacked)
        return (Range){0, point.y};
    Range *stack = &bars->stacks[(guint)point.x];
    double *end = point.y < 0 ? &stack->low : &stack->high;
    double base = *end;
    *end = CLAMP(base + point.y, -G_MAXDOUBLE, G_MAXDOUBLE);
    return (Range){base, *end};
}

static Range value_range(Bars *bars) {
    Range range = RANGE_EMPTY;
    for (guint i = 0; i < bars->chart->series->len; i++) {
        const GArray *points = ((const Series *)bars->chart->series->pdata[i])->points;
        for (guint p = 0; p < points->len; p++) {
            ChartPoint point = g_array_index(points, ChartPoint, p);
            if (!is_drawable(bars->chart, point))
                continue;
            range_include(&range, 0);
            range_include(&range, pile_up(bars, point).high);
        }
    }
    for (guint i = 0; i < bars->chart->categories->len; i++) {
        bars->totals[i] = bars->stacks[i].high;
        bars->stacks[i] = (Range){0, 0};
    }
    return range;
}

static void draw_upright_axes(Bars *bars, Range range) {
    const Chart *chart = bars->chart;
    Box *plot = &bars->plot;
    /* The ticks' width depends on the height, and the names' height on the width: settle both. */
    double names = 0;
    for (int pass = 0; pass < 2; pass++) {
        plot->bottom = bars->area.bottom - axis_title_size(&chart->x);
        names = axis_column_names_height(bars->canvas, chart->categories, *plot);
        plot->bottom -= names;
        plot->top = bars->area.top + VALUE_HEIGHT;
        bars->scale =
            scale_fit(&chart->y[0], range, ENDS_AT_TICKS, plot->bottom, plot->top, Y_TICK_SPACING);
        plot->left = bars->area.left + axis_title_size(&chart->y[0]) +
                     axis_y_ticks_width(bars->canvas, &bars->scale);
    }
    axis_draw_y_grid(bars->canvas, &bars->scale, *plot);
    axis_draw_y_ticks(bars->canvas, &bars->scale, *plot, SIDE_LEFT);
    axis_draw_y_title(bars->canvas, &chart->y[0], *plot, SIDE_LEFT, bars->area.left);
    axis_draw_column_names(bars->canvas, chart->categories, *plot, names);
    axis_draw_x_title(bars->canvas, &chart->x, *plot, bars->area.bottom);
}

static void draw_horizontal_axes(Bars *bars, Range range) {
    const Chart *chart = bars->chart;
    Box *plot = &bars->plot;
    double room = box_width(*plot) * NAMES_SHARE;
    g_autoptr(GPtrArray) shown = axis_short_names(bars->canvas, chart->categories, room);
    double names = axis_names_width(bars->canvas, shown, room);
    plot->left += axis_title_size(&chart->x) + names + LABEL_GAP;
    plot->right -= VALUE_WIDTH;
    plot->bottom -= X_TICKS_HEIGHT + axis_title_size(&chart->y[0]);
    bars->scale =
        scale_fit(&chart->y[0], range, ENDS_AT_TICKS, plot->left, plot->right, X_TICK_SPACING);
    axis_draw_x_grid(bars->canvas, &bars->scale, *plot);
    axis_draw_x_ticks(bars->canvas, &bars->scale, *plot);
    axis_draw_x_title(bars->canvas, &chart->y[0], *plot, bars->area.bottom);
    axis_draw_row_names(bars->canvas, shown, *plot, names);
    axis_draw_y_title(bars->canvas, &chart->x, *plot, SIDE_LEFT, bars->area.left);
}

static Bar place_bar(const Bars *bars, guint category, guint series, Range values) {
    gboolean horizontal = bars->chart->horizontal;
    double room = (horizontal ? box_height : box_width)(bars->plot) / bars->chart->categories->len;
    guint side_by_side = bars->stacked ? 1 : bars->chart->series->len;
    double thickness = fmin(room * FILLED_SHARE / side_by_side, MAX_THICKNESS);
    double offset = bars->stacked ? 0 : (series - (side_by_side - 1) / 2.0) * thickness;
    const Scale *scale = &bars->scale;
    return (Bar){
        .centre =
            (horizontal ? bars->plot.top : bars->plot.left) + (category + 0.5) * room + offset,
        .thickness = fmax(thickness > 6 ? floor(thickness) - 1 : thickness, 1),
        .from = scale_px(scale, CLAMP(values.low, scale->min, scale->max)),
        .to = scale_px(scale, CLAMP(values.high, scale->min, scale->max)),
    };
}

static Box box_of(const Bars *bars, Bar bar) {
    double side = bar.centre - bar.thickness / 2;
    double low = fmin(bar.from, bar.to);
    double high = fmax(bar.from, bar.to);
    return bars->chart->horizontal ? (Box){low, side, high, side + bar.thickness}
                                   : (Box){side, low, side + bar.thickness, high};
}

static gboolean write_inside(Canvas *canvas, Box box, const char *text, guint32 background) {
    if (box_width(box) < canvas_text_width(canvas, FONT_SMALL, text) + 2 * VALUE_GAP)
        return FALSE;
    canvas_text(canvas, text, (box.left + box.right) / 2, (box.top + box.bottom) / 2,
                (TextStyle){FONT_SMALL, colour_is_dark(background) ? PAPER : 0, ALIGN_CENTRE});
    return TRUE;
}

/* A step of a ramp is hard to find in the legend, so it is named where there is room. */
static void label_inside(const Bars *bars, Box box, const Series *series, double value,
                         guint32 background) {
    if (box_height(box) < VALUE_HEIGHT + 2 || box_width(box) < 2 * DIGIT_WIDTH)
        return;
    NumberText number = value_text(value);
    g_autofree char *named = g_strdup_printf("%s: %s", series->name, number.text);
    if (!bars->chart->ordinal || !write_inside(bars->canvas, box, named, background))
        write_inside(bars->canvas, box, number.text, background);
}

/* Past the tip; a negative bar's goes past its base, where no axis label can be. */
static void label_outside(const Bars *bars, Bar bar, double value) {
    if (bar.thickness < VALUE_HEIGHT)
        return;
    NumberText label = value_text(value);
    Box box = box_of(bars, bar);
    if (bars->chart->horizontal)
        canvas_text(bars->canvas, label.text, box.right + VALUE_GAP, bar.centre,
                    (TextStyle){FONT_SMALL, INK, ALIGN_START});
    else if (canvas_text_width(bars->canvas, FONT_SMALL, label.text) <= bar.thickness + 1)
        canvas_text(bars->canvas, label.text, bar.centre, box.top - VALUE_GAP - VALUE_HEIGHT / 3.0,
                    (TextStyle){FONT_SMALL, INK, ALIGN_CENTRE});
}

/* Shares that fill a fixed axis need no total. */
static gboolean shows_total(const Bars *bars, guint category) {
    double total = bars->totals[category];
    gboolean fills_axis = fabs(total / bars->chart->y[0].max - 1) < 1e-4;
    return total > 0 && !fills_axis;
}

static void draw_series(Bars *bars, guint index) {
    const Chart *chart = bars->chart;
    const GArray *points = ((const Series *)chart->series->pdata[index])->points;
    guint32 colour = series_colour(chart, index);
    guint pattern = series_pattern(chart, index);
    for (guint p = 0; p < points->len; p++) {
        ChartPoint point = g_array_index(points, ChartPoint, p);
        if (!is_drawable(chart, point))
            continue;
        Bar bar = place_bar(bars, (guint)point.x, index, pile_up(bars, point));
        Box box = box_of(bars, bar);
        /* A seam tells a ramp's neighbours apart. */
        if (bars->stacked && chart->ordinal && fabs(bar.to - bar.from) > 3)
            *(chart->horizontal ? &box.right : &box.top) += chart->horizontal ? -1 : 1;
        canvas_fill_patterned(bars->canvas, box, colour, pattern);
        gboolean is_total = !chart->ordinal && shows_total(bars, (guint)point.x) &&
                            point.y == bars->totals[(guint)point.x];
        if (!bars->stacked)
            label_outside(bars, bar, point.y);
        else if (chart->series->len > 1 && pattern == 0 && !is_total)
            label_inside(bars, box, chart->series->pdata[index], point.y, colour);
    }
}

static void label_totals(const Bars *bars) {
    for (guint i = 0; i < bars->chart->categories->len; i++) {
        Range stack = bars->stacks[i];
        if (stack.low == 0 && shows_total(bars, i))
            label_outside(bars, place_bar(bars, i, 0, stack), stack.high);
    }
}

void plot_bars(Canvas *canvas, const Chart *chart, Box area) {
    g_autofree Range *stacks = g_new0(Range, chart->categories->len + 1);
    g_autofree double *totals = g_new0(double, chart->categories->len + 1);
    Bars bars = {canvas,           chart,           chart->kind == CHART_STACKED_BARS, area, area,
                 .stacks = stacks, .totals = totals};
    Range range = value_range(&bars);
    (chart->horizontal ? draw_horizontal_axes : draw_upright_axes)(&bars, range);
    for (guint i = 0; i < chart->series->len; i++)
        draw_series(&bars, i);
    if (bars.stacked)
        label_totals(&bars);
    if (range.low > range.high)
        plot_draw_no_data(canvas, bars.plot);
}
