#include "charts/timeline.h"

#include <math.h>

Chart *timeline_new(const char *name, const char *title, const char *x_label, double length_ms) {
    static const char *const states[TIMELINE_STATES] = {"Running", "Runnable", "I/O",
                                                        "Blocked", "Sleeping", "Unknown"};
    Chart *chart = chart_new(CHART_TIMELINE, name, title);
    chart->horizontal = TRUE;
    chart_label_axis(&chart->x, x_label, "ms");
    chart_label_axis(&chart->y[0], "Time on the path", "ms");
    chart->x.min = 0;
    chart->x.max = length_ms;
    for (int state = 0; state < TIMELINE_STATES; state++)
        chart_new_series(chart, states[state], SERIES_STEP);
    return chart;
}

guint timeline_add_lane(Chart *chart, const char *name) {
    guint lane = chart_add_category(chart, name);
    for (int state = 0; state < TIMELINE_STATES; state++)
        series_add(chart->series->pdata[state], lane, 0);
    return lane;
}

void timeline_add(Chart *chart, TimelineBlock block) {
    block.label = g_strdup(block.label);
    g_array_append_val(chart->blocks, block);
    if (block.on_path && (int)block.kind < TIMELINE_STATES) {
        const Series *state = chart->series->pdata[block.kind];
        g_array_index(state->points, ChartPoint, block.lane).y += block.end - block.start;
    }
}

gboolean timeline_block_fits(const Chart *chart, const TimelineBlock *block) {
    return (guint)block->kind <= BLOCK_MOMENT && block->lane < chart->categories->len &&
           block->row < TIMELINE_SLICE_ROWS && isfinite(block->start) && isfinite(block->end);
}

guint timeline_slice_rows(const Chart *chart, guint lane) {
    guint rows = 0;
    for (guint i = 0; i < chart->blocks->len; i++) {
        const TimelineBlock *block = &g_array_index(chart->blocks, TimelineBlock, i);
        if (block->kind == BLOCK_SLICE && block->lane == lane && timeline_block_fits(chart, block))
            rows = MAX(rows, block->row + 1);
    }
    return rows;
}
