#include "charts/legend.h"

#include <math.h>

#include "charts/axes.h"
#include "charts/marks.h"
#include "charts/palette.h"
#include "charts/stroke.h"

enum {
    ROW_HEIGHT = 21,
    MAX_ROWS = 8,
    MAX_NAME_WIDTH = 310,
    LINE_KEY_WIDTH = 28,
    BAR_KEY_WIDTH = 14,
    KEY_GAP = 6,
    ENTRY_GAP = 20,
    MORE_WIDTH = 130,
};

static const char RIGHT_AXIS[] = " (right axis)";

typedef struct {
    double x; /* from the legend's corner */
    double y;
    double name_width;
} Entry;

static gboolean needs_legend(const Chart *chart) {
    return chart->kind != CHART_HEAT_MAP && chart->series->len > (chart->kind == CHART_BARS);
}

static double key_width(const Chart *chart) {
    return chart->kind == CHART_XY ? LINE_KEY_WIDTH : BAR_KEY_WIDTH;
}

static gboolean is_on_right(const Chart *chart, const Series *series) {
    return chart->kind == CHART_XY && series->axis == 1;
}

static GPtrArray *series_short_names(Canvas *canvas, const Chart *chart) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; needs_legend(chart) && i < chart->series->len; i++)
        g_ptr_array_add(names, ((const Series *)chart->series->pdata[i])->name);
    return axis_short_names(canvas, names, MAX_NAME_WIDTH);
}

/* An Entry for each series that fits. If some do not, one more places their count. */
static GArray *place_entries(Canvas *canvas, const Chart *chart, double width, guint *shown) {
    g_autoptr(GPtrArray) names = series_short_names(canvas, chart);
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    Entry entry = {0, ROW_HEIGHT / 2.0, 0};
    for (*shown = 0; needs_legend(chart) && *shown < chart->series->len; ++*shown) {
        const Series *series = chart->series->pdata[*shown];
        if (chart_repeats_key(chart, *shown)) {
            g_array_append_val(entries, entry);
            continue;
        }
        entry.name_width =
            fmin(canvas_text_width(canvas, FONT_BODY, names->pdata[*shown]), MAX_NAME_WIDTH);
        double length = key_width(chart) + KEY_GAP + entry.name_width;
        if (is_on_right(chart, series))
            length += canvas_text_width(canvas, FONT_BODY, RIGHT_AXIS);
        gboolean last_row = entry.y > (MAX_ROWS - 1) * ROW_HEIGHT;
        if (last_row && entry.x + length + ENTRY_GAP + MORE_WIDTH > width) {
            g_array_append_val(entries, entry);
            break;
        }
        if (entry.x > 0 && entry.x + length > width) {
            entry.x = 0;
            entry.y += ROW_HEIGHT;
        }
        g_array_append_val(entries, entry);
        entry.x += length + ENTRY_GAP;
    }
    return entries;
}

double legend_height(Canvas *canvas, const Chart *chart, double width) {
    guint shown;
    g_autoptr(GArray) entries = place_entries(canvas, chart, width, &shown);
    if (entries->len == 0)
        return 0;
    return g_array_index(entries, Entry, entries->len - 1).y + ROW_HEIGHT / 2.0;
}

static void draw_key(Canvas *canvas, const Chart *chart, guint index, double x, double y) {
    Box key = {x, y - BAR_KEY_WIDTH / 2.0, x + key_width(chart), y + BAR_KEY_WIDTH / 2.0};
    guint32 colour = series_colour(chart, index);
    guint pattern = series_pattern(chart, index);
    const Series *series = chart->series->pdata[index];
    if (chart->kind != CHART_XY || series->style == SERIES_BAND || series->filled) {
        canvas_fill_patterned(canvas, key, colour, pattern);
        return;
    }
    if (series->style == SERIES_MARKS) {
        mark_draw(canvas, (key.left + key.right) / 2, y, colour, series->alarming);
        return;
    }
    g_autoptr(Stroke) stroke = stroke_new(key);
    stroke_add(stroke, key.left + 1, y, key.right - 1, y);
    stroke_paint(stroke, canvas, (Pen){colour, series->style == SERIES_RULE ? 2 : 3, 1, pattern});
}

void legend_draw(Canvas *canvas, const Chart *chart, double left, double top, double width) {
    g_autoptr(GPtrArray) names = series_short_names(canvas, chart);
    guint shown;
    g_autoptr(GArray) entries = place_entries(canvas, chart, width, &shown);
    for (guint i = 0; i < entries->len; i++) {
        Entry entry = g_array_index(entries, Entry, i);
        double x = left + entry.x;
        double y = top + entry.y;
        if (i == shown) {
            g_autofree char *more = g_strdup_printf("and %u more", chart->series->len - shown);
            canvas_text(canvas, more, x, y, (TextStyle){FONT_BODY, MUTED_INK});
            break;
        }
        if (chart_repeats_key(chart, i))
            continue;
        const Series *series = chart->series->pdata[i];
        draw_key(canvas, chart, i, x, y);
        x += key_width(chart) + KEY_GAP;
        canvas_text(canvas, names->pdata[i], x, y,
                    (TextStyle){FONT_BODY, INK, .max_width = MAX_NAME_WIDTH});
        if (is_on_right(chart, series))
            canvas_text(canvas, RIGHT_AXIS, x + entry.name_width, y,
                        (TextStyle){FONT_BODY, MUTED_INK});
    }
}
