#include "charts/axes.h"

#include "base/short_names.h"

enum {
    TICK_LENGTH = 4,
    NAME_PITCH = 15,
    SMALL_NAME_PITCH = 12,
    MEASURED_NAMES = 500,
    LEVEL_NAME_WIDTH = 110, /* a column this wide shortens its name rather than turn it */
    TURNED_NAME_WIDTH = 150,
};

static const double TURNED_NAMES_SHARE = 0.35; /* of the height, at most */

static char *title_of(const ChartAxis *axis) {
    gboolean has_unit = axis->unit && *axis->unit;
    if (!axis->label || !*axis->label)
        return has_unit ? g_strdup(axis->unit) : NULL;
    return has_unit ? g_strdup_printf("%s (%s)", axis->label, axis->unit) : g_strdup(axis->label);
}

double axis_title_size(const ChartAxis *axis) {
    g_autofree char *title = title_of(axis);
    return title ? AXIS_TITLE_SIZE : 0;
}

void axis_draw_x_title(Canvas *canvas, const ChartAxis *axis, Box plot, double y) {
    g_autofree char *title = title_of(axis);
    canvas_text(canvas, title, (plot.left + plot.right) / 2, y - AXIS_TITLE_SIZE / 2.0,
                (TextStyle){FONT_BODY, INK, ALIGN_CENTRE, box_width(plot)});
}

void axis_draw_y_title(Canvas *canvas, const ChartAxis *axis, Box plot, AxisSide side, double x) {
    g_autofree char *title = title_of(axis);
    double inset = (side == SIDE_LEFT ? 1 : -1) * LINE_HEIGHT / 2.0;
    double room = box_height(plot) + 2 * LINE_HEIGHT;
    canvas_text(canvas, title, x + inset, (plot.top + plot.bottom) / 2,
                (TextStyle){FONT_BODY, INK, ALIGN_CENTRE, room, G_PI_2});
}

static double tick_px(const Scale *scale, guint index) {
    return floor(scale_px(scale, scale_tick(scale, index)) + 1e-3);
}

/* The longest label is at one end. */
static double widest_tick(Canvas *canvas, const Scale *scale) {
    guint last = MAX(scale_tick_count(scale), 1) - 1;
    return fmax(canvas_text_width(canvas, FONT_BODY, scale_tick_text(scale, 0).text),
                canvas_text_width(canvas, FONT_BODY, scale_tick_text(scale, last).text));
}

double axis_y_ticks_width(Canvas *canvas, const Scale *scale) {
    return widest_tick(canvas, scale) + LABEL_GAP;
}

void axis_draw_y_ticks(Canvas *canvas, const Scale *scale, Box plot, AxisSide side) {
    gboolean left = side == SIDE_LEFT;
    double edge = left ? plot.left - 1 : plot.right;
    double tick = left ? edge - TICK_LENGTH : edge + 1;
    canvas_fill(canvas, (Box){edge, plot.top, edge + 1, plot.bottom + 1}, AXIS_INK);
    for (guint i = 0; i < scale_tick_count(scale); i++) {
        double y = tick_px(scale, i);
        canvas_fill(canvas, (Box){tick, y, tick + TICK_LENGTH, y + 1}, AXIS_INK);
        canvas_text(canvas, scale_tick_text(scale, i).text, edge + (left ? -LABEL_GAP : LABEL_GAP),
                    y, (TextStyle){FONT_BODY, MUTED_INK, left ? ALIGN_END : ALIGN_START});
    }
}

void axis_draw_x_ticks(Canvas *canvas, const Scale *scale, Box plot) {
    canvas_fill(canvas, (Box){plot.left, plot.bottom, plot.right, plot.bottom + 1}, AXIS_INK);
    double pitch = box_width(plot) * (scale->step / (scale->max - scale->min));
    guint every = (guint)ceil((widest_tick(canvas, scale) + LABEL_GAP) / fmax(pitch, 1));
    for (guint i = 0; i < scale_tick_count(scale); i++) {
        double x = tick_px(scale, i);
        canvas_fill(canvas, (Box){x, plot.bottom, x + 1, plot.bottom + 1 + TICK_LENGTH}, AXIS_INK);
        if (i % every == 0)
            canvas_text(canvas, scale_tick_text(scale, i).text, x, plot.bottom + 16,
                        (TextStyle){FONT_BODY, MUTED_INK, ALIGN_CENTRE});
    }
}

void axis_draw_y_grid(Canvas *canvas, const Scale *scale, Box plot) {
    for (guint i = 0; i < scale_tick_count(scale); i++) {
        double y = tick_px(scale, i);
        canvas_fill(canvas, (Box){plot.left, y, plot.right, y + 1},
                    scale_tick(scale, i) == 0 ? AXIS_INK : GRID_INK);
    }
}

void axis_draw_x_grid(Canvas *canvas, const Scale *scale, Box plot) {
    for (guint i = 0; i < scale_tick_count(scale); i++) {
        double x = tick_px(scale, i);
        canvas_fill(canvas, (Box){x, plot.top, x + 1, plot.bottom}, GRID_INK);
    }
}

double axis_names_width(Canvas *canvas, const GPtrArray *names, double at_most) {
    double width = 0;
    for (guint i = 0; i < names->len && width < at_most; i += 1 + names->len / MEASURED_NAMES)
        width = fmax(width, canvas_text_width(canvas, FONT_BODY, names->pdata[i]));
    return floor(fmin(width, at_most));
}

/* The letters that the widest of the long names has room for, or `letters` if all fit. */
static guint letters_that_fit(Canvas *canvas, const GPtrArray *names, guint letters, double width) {
    guint fitting = letters;
    for (guint i = 0; i < MIN(names->len, MEASURED_NAMES); i++) {
        double length = (double)g_utf8_strlen(names->pdata[i], -1);
        double taken =
            length > 0.8 * letters ? canvas_text_width(canvas, FONT_BODY, names->pdata[i]) : 0;
        if (taken > width)
            fitting = MIN(fitting, (guint)fmax(length * width / taken - 1, 0.8 * letters));
    }
    return fitting;
}

GPtrArray *axis_short_names(Canvas *canvas, const GPtrArray *names, double width) {
    const double letter_width = 7.6; /* a little over the mean, in FONT_BODY */
    guint letters = (guint)fmax(width / letter_width, 0);
    g_autoptr(GPtrArray) shown = short_names(names, letters);
    guint fitting = letters_that_fit(canvas, shown, letters, width);
    return fitting == letters ? g_steal_pointer(&shown) : short_names(names, fitting);
}

static guint name_stride(const GPtrArray *names, double length, double pitch) {
    return 1 + (guint)(pitch * names->len / fmax(length, 1));
}

void axis_draw_row_names(Canvas *canvas, const GPtrArray *names, Box plot, double width) {
    for (guint i = 0; i < names->len; i += name_stride(names, box_height(plot), NAME_PITCH))
        canvas_text(canvas, names->pdata[i], plot.left - LABEL_GAP,
                    plot.top + (i + 0.5) * box_height(plot) / names->len,
                    (TextStyle){FONT_BODY, INK, ALIGN_END, width});
}

double axis_column_names_height(Canvas *canvas, const GPtrArray *names, Box area) {
    double room = box_width(area) / MAX(names->len, 1) - LABEL_GAP;
    double width = axis_names_width(canvas, names, TURNED_NAME_WIDTH);
    if (room >= LEVEL_NAME_WIDTH || width <= room)
        return X_TICKS_HEIGHT;
    return fmax(fmin(width, floor(box_height(area) * TURNED_NAMES_SHARE)), X_TICKS_HEIGHT) +
           LABEL_GAP;
}

void axis_draw_column_names(Canvas *canvas, const GPtrArray *names, Box plot, double height) {
    gboolean turned = height > X_TICKS_HEIGHT;
    double pitch = box_width(plot) / MAX(names->len, 1);
    Font font = pitch < NAME_PITCH ? FONT_SMALL : FONT_BODY;
    TextStyle style = turned ? (TextStyle){font, INK, ALIGN_END, height - LABEL_GAP, G_PI_2}
                             : (TextStyle){font, INK, ALIGN_CENTRE, pitch - LABEL_GAP};
    guint stride = name_stride(names, box_width(plot), SMALL_NAME_PITCH);
    for (guint i = 0; i < names->len; i += stride)
        canvas_text(canvas, names->pdata[i], plot.left + (i + 0.5) * pitch,
                    plot.bottom + (turned ? LABEL_GAP : 16), style);
}

void axis_draw_x_names(Canvas *canvas, const GPtrArray *names, const Scale *scale, Box plot) {
    double pitch = fmax(scale_px(scale, 1) - scale_px(scale, 0), 1e-6);
    double width = axis_names_width(canvas, names, fmax(LEVEL_NAME_WIDTH, pitch - LABEL_GAP));
    gint64 stride = (gint64)ceil((width + LABEL_GAP) / pitch);
    double limit = plot.right + LAST_TICK_OVERHANG + LABEL_GAP; /* for the next name's right end */
    for (gint64 i = (gint64)names->len - 1; i >= 0; i -= stride) {
        double x = floor(scale_px(scale, (double)i));
        double half = fmin(canvas_text_width(canvas, FONT_BODY, names->pdata[i]), width) / 2;
        gboolean last = i + 1 == names->len;
        if (x < fmax(plot.left, half) || x > plot.right || (!last && x + half > limit))
            continue;
        canvas_fill(canvas, (Box){x, plot.bottom, x + 1, plot.bottom + 1 + TICK_LENGTH}, AXIS_INK);
        x = fmin(x, limit - half);
        canvas_text(canvas, names->pdata[i], x, plot.bottom + 16,
                    (TextStyle){FONT_BODY, MUTED_INK, ALIGN_CENTRE, width + 1});
        limit = x - half - LABEL_GAP / 2.0;
    }
}

void plot_draw_no_data(Canvas *canvas, Box plot) {
    double x = (plot.left + plot.right) / 2;
    double y = (plot.top + plot.bottom) / 2;
    canvas_fill(canvas, (Box){x - 44, y - 14, x + 44, y + 14}, PAPER);
    canvas_text(canvas, "No data", x, y, (TextStyle){FONT_HEADING, MUTED_INK, ALIGN_CENTRE});
}
