/* Lanes of threads. Each has a bar of its states, thin and pale but where the path runs through
 * it, and its slices below. A line joins the path from lane to lane. */
#include "base/short_names.h"
#include "charts/axes.h"
#include "charts/palette.h"
#include "charts/plots.h"
#include "charts/timeline.h"

enum { STATE_HEIGHT = 24, THIN_INSET = 8, SLICE_HEIGHT = 17, LANE_PADDING = 7 };
enum {
    MAX_NAME_WIDTH = 260,
    MIN_LABEL_WIDTH = 24,
    MIN_CUT_LABEL_WIDTH = 90,
    LABEL_INSET = 3,
    DASH = 5
};

typedef struct {
    Canvas *canvas;
    const Chart *chart;
    Box plot;
    Scale x;
    double *tops; /* of each lane, then the bottom of the last */
} Lanes;

static double lane_height(const Chart *chart, guint lane) {
    guint rows = timeline_slice_rows(chart, lane);
    return 2 * LANE_PADDING + STATE_HEIGHT + MAX(rows * SLICE_HEIGHT, LANE_PADDING);
}

double plot_timeline_height(const Chart *chart) {
    double height = LINE_HEIGHT + X_TICKS_HEIGHT + AXIS_TITLE_SIZE;
    for (guint lane = 0; lane < chart->categories->len; lane++)
        height += lane_height(chart, lane);
    return height;
}

static double x_px(const Lanes *lanes, double x) {
    return round(CLAMP(scale_px(&lanes->x, x), lanes->plot.left, lanes->plot.right));
}

static Box box_of(const Lanes *lanes, const TimelineBlock *block) {
    double top = lanes->tops[block->lane] + LANE_PADDING;
    Box box = {x_px(lanes, block->start), top, x_px(lanes, block->end), top + STATE_HEIGHT};
    if (block->kind == BLOCK_SLICE) {
        box.top = box.bottom + 2 + block->row * SLICE_HEIGHT;
        box.bottom = box.top + SLICE_HEIGHT - 1;
        box.right -= box_width(box) > 2;
    } else if (!block->on_path) {
        box.top += THIN_INSET;
        box.bottom -= THIN_INSET;
    }
    return box;
}

static void draw_block(const Lanes *lanes, const TimelineBlock *block) {
    Box box = box_of(lanes, block);
    guint32 colour = block_colour(block->kind, block->on_path);
    canvas_fill(lanes->canvas, box, colour);
    double room = box_width(box) - 2 * LABEL_INSET;
    if (!block->label || room < MIN_LABEL_WIDTH || !(block->on_path || block->kind == BLOCK_SLICE))
        return;
    if (room >= MIN_CUT_LABEL_WIDTH ||
        canvas_text_width(lanes->canvas, FONT_SMALL, block->label) <= room)
        canvas_text(lanes->canvas, block->label, box.left + LABEL_INSET, (box.top + box.bottom) / 2,
                    (TextStyle){FONT_SMALL, colour_is_dark(colour) ? PAPER : 0, ALIGN_START, room});
}

static void draw_handover(const Lanes *lanes, const TimelineBlock *from, const TimelineBlock *to) {
    Box first = box_of(lanes, from);
    Box second = box_of(lanes, to);
    canvas_fill(lanes->canvas,
                (Box){second.left, fmin(first.bottom, second.bottom), second.left + 1,
                      fmax(first.top, second.top)},
                AXIS_INK);
}

static void draw_moment(const Lanes *lanes, const TimelineBlock *moment) {
    double x = x_px(lanes, moment->start);
    for (int y = (int)lanes->plot.top; y < lanes->plot.bottom; y += 2 * DASH)
        canvas_fill(lanes->canvas, (Box){x - 1, y, x + 1, fmin(y + DASH, lanes->plot.bottom)},
                    block_colour(BLOCK_MOMENT, FALSE));
    gboolean on_left = x < (lanes->plot.left + lanes->plot.right) / 2;
    canvas_text(lanes->canvas, moment->label, x, lanes->plot.top - LINE_HEIGHT / 2.0,
                (TextStyle){FONT_BODY, block_colour(BLOCK_MOMENT, FALSE),
                            on_left ? ALIGN_START : ALIGN_END, box_width(lanes->plot) / 2});
}

static void draw_name(const Lanes *lanes, guint lane, double width) {
    g_auto(GStrv) lines = g_strsplit(lanes->chart->categories->pdata[lane], LANE_OF, 2);
    double x = lanes->plot.left - LABEL_GAP;
    double y = lanes->tops[lane] + LANE_PADDING + LINE_HEIGHT / 2.0;
    canvas_text(lanes->canvas, lines[0], x, y, (TextStyle){FONT_BODY, INK, ALIGN_END, width});
    const double letter_width = 6.4;
    g_autofree char *process =
        lines[0] && lines[1] ? short_name(lines[1], (guint)(width / letter_width)) : NULL;
    canvas_text(lanes->canvas, process, x, y + LINE_HEIGHT - 2,
                (TextStyle){FONT_SMALL, MUTED_INK, ALIGN_END, width});
}

/* From the back to the front. */
typedef enum { LAYER_HANDOVERS, LAYER_AROUND, LAYER_PATH, LAYER_MOMENTS, LAYERS } Layer;

static void draw_layer(const Lanes *lanes, Layer layer) {
    const TimelineBlock *before = NULL;
    for (guint i = 0; i < lanes->chart->blocks->len; i++) {
        const TimelineBlock *block = &g_array_index(lanes->chart->blocks, TimelineBlock, i);
        if (!timeline_block_fits(lanes->chart, block))
            continue;
        if (block->kind == BLOCK_MOMENT) {
            if (layer == LAYER_MOMENTS)
                draw_moment(lanes, block);
        } else if (layer == (block->on_path ? LAYER_PATH : LAYER_AROUND)) {
            draw_block(lanes, block);
        } else if (layer == LAYER_HANDOVERS && block->on_path) {
            if (before && before->lane != block->lane)
                draw_handover(lanes, before, block);
            before = block;
        }
    }
}

void plot_timeline(Canvas *canvas, const Chart *chart, Box area) {
    guint count = chart->categories->len;
    double names_width =
        axis_names_width(canvas, chart->categories, fmin(MAX_NAME_WIDTH, box_width(area) / 4));
    g_autofree double *tops = g_new(double, count + 1);
    Box plot = {area.left + names_width + LABEL_GAP, area.top + LINE_HEIGHT,
                area.right - LAST_TICK_OVERHANG,
                area.bottom - X_TICKS_HEIGHT - axis_title_size(&chart->x)};
    Scale x =
        scale_fit(&chart->x, RANGE_EMPTY, ENDS_AT_DATA, plot.left, plot.right, X_TICK_SPACING);
    Lanes lanes = {canvas, chart, plot, x, tops};
    tops[0] = plot.top;
    axis_draw_x_grid(canvas, &x, plot);
    for (guint lane = 0; lane < count; lane++) {
        tops[lane + 1] = tops[lane] + lane_height(chart, lane);
        canvas_fill(canvas, (Box){area.left, tops[lane], plot.right, tops[lane] + 1}, GRID_INK);
        draw_name(&lanes, lane, names_width);
    }
    for (Layer layer = 0; layer < LAYERS; layer++)
        draw_layer(&lanes, layer);
    axis_draw_x_ticks(canvas, &x, plot);
    axis_draw_x_title(canvas, &chart->x, plot, area.bottom);
    canvas_text(canvas, "Thick bars are the critical path", plot.right,
                area.bottom - AXIS_TITLE_SIZE / 2.0,
                (TextStyle){FONT_BODY, MUTED_INK, ALIGN_END, box_width(plot) / 3});
    if (!count)
        plot_draw_no_data(canvas, plot);
}
