#include "stages/report/html/series_block.h"

#include <math.h>

#include "base/interval.h"
#include "charts/palette.h"
#include "charts/thinning.h"

/* A point takes about 14 bytes. */
enum { MAX_PAGE_POINTS = 250000, MIN_SHARE = 30 };
enum { X_DIGITS = 9, Y_DIGITS = 6, POINTS_PER_COLUMN = 3 };

/* The most that each may keep, so that all fit in `room`. The small ones stay whole. */
static guint even_share(const guint64 *sizes, guint count, guint room) {
    for (guint share = room;; share -= share / 16) {
        guint64 total = 0;
        for (guint i = 0; i < count; i++)
            total += MIN(sizes[i], share);
        if (total <= room || share <= MIN_SHARE)
            return share;
    }
}

guint chart_block_allowance(const GPtrArray *charts) {
    g_autofree guint64 *sizes = g_new(guint64, charts->len);
    for (guint i = 0; i < charts->len; i++)
        sizes[i] = chart_count_points(charts->pdata[i]);
    return even_share(sizes, charts->len, MAX_PAGE_POINTS);
}

static void thin(const GArray *points, guint share, Series *thinned) {
    const ChartPoint *point = (const ChartPoint *)points->data;
    Thinning thinning;
    thinning_start_aligned(&thinning, thinned, point[points->len - 1].x - point[0].x,
                           MAX(MIN(share, points->len) / POINTS_PER_COLUMN, 2) - 1, 0);
    for (guint i = 0; i < points->len; i++)
        thinning_add(&thinning, point[i].x, point[i].y);
    thinning_finish(&thinning);
    if (thinned->thinned)
        thinned->stretch = thinning.column_width;
}

/* Whether JavaScript can add up the x values as whole nanoseconds. */
static gboolean has_exact_times(const Chart *chart, const GArray *points) {
    gboolean exact = g_strcmp0(chart->x.unit, "s") == 0 && !chart->categories->len;
    for (guint i = 0; exact && i < points->len; i++)
        exact = fabs(g_array_index(points, ChartPoint, i).x) < 1e6;
    return exact;
}

static void put_points(Page *page, const Chart *chart, const GArray *points) {
    JsonWriter *json = &page->json;
    const ChartPoint *point = (const ChartPoint *)points->data;
    if (has_exact_times(chart, points)) {
        json_open_array(json_key(json, "gaps_ns"));
        gint64 last_ns = 0;
        for (guint i = 0; i < points->len; i++) {
            gint64 ns = llrint(point[i].x * NS_PER_S);
            json_put_int(json, ns - last_ns);
            last_ns = ns;
        }
    } else {
        json_open_array(json_key(json, "x"));
        for (guint i = 0; i < points->len; i++)
            page_put_rounded(page, point[i].x, X_DIGITS);
    }
    json_close_array(json);
    json_open_array(json_key(json, "y"));
    for (guint i = 0; i < points->len; i++)
        page_put_rounded(page, point[i].y, Y_DIGITS);
    json_close_array(json);
}

void page_put_colour(JsonWriter *json, guint32 colour) {
    char text[8];
    g_snprintf(text, sizeof text, "#%06x", colour);
    json_put_string(json, text);
}

static void put_one(Page *page, const Chart *chart, guint index, guint share) {
    static const char *const styles[] = {"line", "step", "marks", "rule", "band"};
    JsonWriter *json = &page->json;
    Series series = *(const Series *)chart->series->pdata[index];
    const GArray *points = series.points;
    g_autoptr(GArray) fewer = g_array_new(FALSE, FALSE, sizeof(ChartPoint));
    gboolean continuous = chart->kind == CHART_XY || chart->kind == CHART_HEAT_MAP;
    /* A capture.db of version 1 does not say what stretches it was thinned to. */
    gboolean lacks_stretch = series.thinned && series.stretch == 0 && points->len;
    if (continuous && series.style != SERIES_BAND && (points->len > share || lacks_stretch)) {
        series.points = fewer;
        thin(points, share, &series);
    }
    json_open_object(json);
    json_put_string(json_key(json, "name"), series.name ? series.name : "");
    json_put_string(json_key(json, "style"), styles[series.style]);
    json_put_string(json_key(json, "unit"), series.unit);
    json_put_int(json_key(json, "axis"), series.axis);
    json_put_real(json_key(json, "stretch"), series.stretch);
    json_put_bool(json_key(json, "filled"), series.filled);
    json_put_bool(json_key(json, "alarming"), series.alarming);
    guint32 colour = series_colour(chart, index);
    page_put_colour(json_key(json, "colour"), colour);
    page_put_colour(json_key(json, "dark_colour"), colour_on_dark(colour));
    json_put_int(json_key(json, "pattern"), series_pattern(chart, index));
    put_points(page, chart, series.points);
    json_close_object(json);
}

void page_put_series(Page *page, const Chart *chart, guint allowance) {
    g_autofree guint64 *sizes = g_new(guint64, chart->series->len);
    for (guint i = 0; i < chart->series->len; i++)
        sizes[i] = ((const Series *)chart->series->pdata[i])->points->len;
    guint share = even_share(sizes, chart->series->len, allowance);
    json_open_array(json_key(&page->json, "series"));
    for (guint i = 0; i < chart->series->len; i++)
        put_one(page, chart, i, share);
    json_close_array(&page->json);
}
