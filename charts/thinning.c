#include "charts/thinning.h"

#include <math.h>

enum { LOWEST, HIGHEST, LAST, KEPT };

void thinning_start(Thinning *thinning, Series *series, double x_min, double x_max, guint columns) {
    *thinning = (Thinning){
        .series = series,
        .x_min = x_min,
        .column_width = x_max > x_min ? (x_max - x_min) / columns : 1,
        .column_end = -INFINITY,
    };
}

void thinning_start_aligned(Thinning *thinning, Series *series, double length, guint columns,
                            guint exact_points) {
    double width = length > 0 ? exp2(ceil(log2(length / columns))) : 1;
    thinning_start(thinning, series, 0, fmax(width, series->stretch), 1);
    thinning->aligned = TRUE;
    thinning->exact_points = exact_points;
}

void thinning_start_stored(Thinning *thinning, const Chart *chart, Series *series, double length) {
    enum { COLUMNS = 2048, MAX_EXACT_POINTS = 100000, CHART_POINTS = 150000 };
    gint64 room = CHART_POINTS - (gint64)chart_count_points(chart);
    thinning_start_aligned(thinning, series, length, COLUMNS,
                           (guint)CLAMP(room, (gint64)KEPT * COLUMNS, MAX_EXACT_POINTS));
    thinning->keeps_means = TRUE;
}

static void close_column(Thinning *thinning) {
    int first = thinning->kept_at[LOWEST] <= thinning->kept_at[HIGHEST] ? LOWEST : HIGHEST;
    const int order[KEPT] = {first, LOWEST + HIGHEST - first, LAST};
    guint written_at = 0;
    guint written = 0;
    for (int i = 0; i < KEPT; i++) {
        int slot = order[i];
        if (thinning->kept_at[slot] > written_at) {
            g_array_append_val(thinning->series->points, thinning->kept[slot]);
            written_at = thinning->kept_at[slot];
            written++;
        }
        thinning->kept_at[slot] = 0;
    }
    thinning->series->thinned |= written < thinning->seen;
    if (thinning->aligned && written < thinning->seen)
        thinning->series->stretch = thinning->column_width;
    thinning->seen = 0;
}

void thinning_finish(Thinning *thinning) {
    close_column(thinning);
    if (thinning->means.means)
        mean_line_finish(&thinning->means);
}

static void keep(Thinning *thinning, int slot, ChartPoint point) {
    thinning->kept[slot] = point;
    thinning->kept_at[slot] = thinning->seen;
}

static void add_to_column(Thinning *thinning, double x, double y) {
    if (x >= thinning->column_end) {
        close_column(thinning);
        double column = floor((x - thinning->x_min) / thinning->column_width);
        thinning->column_end = thinning->x_min + (column + 1) * thinning->column_width;
    }
    ChartPoint point = {x, y};
    if (thinning->means.means)
        mean_line_add(&thinning->means, point);
    thinning->seen++;
    keep(thinning, LAST, point);
    if (isnan(y))
        return;
    if (!thinning->kept_at[LOWEST] || y < thinning->kept[LOWEST].y)
        keep(thinning, LOWEST, point);
    if (!thinning->kept_at[HIGHEST] || y > thinning->kept[HIGHEST].y)
        keep(thinning, HIGHEST, point);
}

static void thin_points_so_far(Thinning *thinning) {
    g_autoptr(GArray) all = thinning->series->points;
    thinning->series->points = g_array_new(FALSE, FALSE, sizeof(ChartPoint));
    thinning->exact_points = 0;
    if (thinning->series->style == SERIES_STEP && thinning->keeps_means) {
        thinning->series->means = g_array_new(FALSE, FALSE, sizeof(ChartPoint));
        thinning->means = mean_line_start(thinning->series->means, thinning->column_width);
    }
    for (guint i = 0; i < all->len; i++) {
        ChartPoint point = g_array_index(all, ChartPoint, i);
        add_to_column(thinning, point.x, point.y);
    }
}

void thinning_add(Thinning *thinning, double x, double y) {
    if (!thinning->exact_points) {
        add_to_column(thinning, x, y);
        return;
    }
    series_add(thinning->series, x, y);
    if (thinning->series->points->len > thinning->exact_points)
        thin_points_so_far(thinning);
}
