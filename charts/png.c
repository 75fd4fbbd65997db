/* Lays out a page: the header, the plot or plots, and their legends. */
#include "charts/png.h"

#include "base/short_names.h"
#include "charts/axes.h"
#include "charts/encoding.h"
#include "charts/legend.h"
#include "charts/mean_line.h"
#include "charts/plots.h"

enum {
    WIDE_MARGIN = 20,
    NARROW_MARGIN = 10,
    NARROW_BELOW = 900, /* such a page, for a phone, has small margins and a small title */
    TITLE_HEIGHT = 30,
    TITLE_LETTERS = 72,
    NOTE_LETTERS = 170,
    HEADING_HEIGHT = 22,
    GAP = 14,
    PLOT_HEIGHT = 510,
    PANEL_HEIGHT = 170,
    MAX_FITTED_HEIGHT = 12000,
};

static gboolean is_narrow(const ChartPage *page) {
    return page->width < NARROW_BELOW;
}

static double margin(const ChartPage *page) {
    return is_narrow(page) ? NARROW_MARGIN : WIDE_MARGIN;
}

static double title_bottom(const ChartPage *page) {
    return margin(page) + (is_narrow(page) ? HEADING_HEIGHT : TITLE_HEIGHT);
}

static double content_width(const ChartPage *page) {
    return page->width - 2 * margin(page);
}

static double header_height(Canvas *canvas, const char *note, const ChartPage *page) {
    return title_bottom(page) + canvas_paragraph_height(canvas, note, content_width(page)) + GAP;
}

static void draw_header(Canvas *canvas, const char *title, const char *note,
                        const ChartPage *page) {
    double width = content_width(page);
    Font font = is_narrow(page) ? FONT_HEADING : FONT_TITLE;
    double y = margin(page) + (title_bottom(page) - margin(page)) / 3;
    double title_room = width;
    if (page->caption) {
        double room = fmax(width / 3, width - canvas_text_width(canvas, font, title) - 2 * GAP);
        title_room -= fmin(canvas_text_width(canvas, FONT_BODY, page->caption), room) + GAP;
        canvas_text(canvas, page->caption, margin(page) + width, y + (is_narrow(page) ? 0 : 2),
                    (TextStyle){FONT_BODY, MUTED_INK, ALIGN_END, room});
    }
    canvas_text(canvas, title, margin(page), y, (TextStyle){font, INK, ALIGN_START, title_room});
    canvas_paragraph(canvas, note, margin(page), title_bottom(page) - 4, width);
}

static int page_height(const ChartPage *page, double fitted) {
    return page->height > 0 ? page->height : (int)fmin(fitted, MAX_FITTED_HEIGHT);
}

static gboolean finish(Canvas *canvas, FILE *stream, GError **error) {
    return canvas_check(canvas, error) &&
           encode_png(cairo_get_target(canvas->cairo), stream, error);
}

static double plot_height(const Chart *chart, double width) {
    if (chart->kind == CHART_FLAME)
        return plot_flame_height(chart, width);
    if (chart->kind == CHART_TIMELINE)
        return plot_timeline_height(chart);
    if (chart->kind == CHART_HEAT_MAP)
        return plot_heat_map_height(chart);
    return chart->kind != CHART_XY && chart->horizontal ? plot_bar_rows_height(chart) : PLOT_HEIGHT;
}

/* The chart's own, and what a mean line is. Can be NULL. */
static char *note_of(const Chart *chart, double mean_width) {
    if (mean_width <= 0)
        return chart->note ? short_name_uncut(chart->note, NOTE_LETTERS) : NULL;
    g_autofree char *width = mean_width_words(chart, mean_width);
    return g_strdup_printf("%s%sMean of each %s; the pale line behind it has the lows and highs",
                           chart->note ? chart->note : "", chart->note ? ". " : "", width);
}

static void draw_plot(Canvas *canvas, const Chart *chart, Box area, double mean_width) {
    switch (chart->kind) {
    case CHART_XY:
        plot_line_panels(canvas, &(Panel){chart, area, mean_width}, 1);
        break;
    case CHART_BARS:
    case CHART_STACKED_BARS:
        plot_bars(canvas, chart, area);
        break;
    case CHART_FLAME:
        plot_flame(canvas, chart, area);
        break;
    case CHART_TIMELINE:
        plot_timeline(canvas, chart, area);
        break;
    case CHART_HEAT_MAP:
        plot_heat_map(canvas, chart, area);
        break;
    }
}

gboolean chart_write_png(const Chart *chart, const ChartPage *page, FILE *stream, GError **error) {
    g_autoptr(Canvas) canvas = canvas_new();
    double width = content_width(page);
    double mean_width = chart_mean_width(chart, width);
    g_autofree char *note = note_of(chart, mean_width);
    double header = header_height(canvas, note, page);
    double legend = legend_height(canvas, chart, width);
    double footer = (legend > 0 ? legend + LABEL_GAP : 0) + GAP;
    int height = page_height(page, header + plot_height(chart, width) + footer);
    if (!canvas_open(canvas, page->width, height, error))
        return FALSE;
    g_autofree char *title = short_name_uncut(chart->title, TITLE_LETTERS);
    draw_header(canvas, title, note, page);
    draw_plot(canvas, chart, (Box){margin(page), header, margin(page) + width, height - footer},
              mean_width);
    legend_draw(canvas, chart, margin(page), height - GAP - legend, width);
    return finish(canvas, stream, error);
}

/* A panel's title, note and legend, which stand above its plot. */
static double heading_height(Canvas *canvas, const Panel *panel, double width) {
    g_autofree char *note = note_of(panel->chart, panel->mean_width);
    return HEADING_HEIGHT + canvas_paragraph_height(canvas, note, width) +
           legend_height(canvas, panel->chart, width) + GAP;
}

static void draw_heading(Canvas *canvas, const Panel *panel, const ChartPage *page, double top) {
    const Chart *chart = panel->chart;
    g_autofree char *note = note_of(chart, panel->mean_width);
    double width = content_width(page);
    canvas_text(canvas, chart->title, margin(page), top + HEADING_HEIGHT / 2.0,
                (TextStyle){FONT_HEADING, INK, ALIGN_START, width});
    top += HEADING_HEIGHT;
    canvas_paragraph(canvas, note, margin(page), top, width);
    top += canvas_paragraph_height(canvas, note, width);
    legend_draw(canvas, chart, margin(page), top, width);
}

gboolean chart_write_stacked_png(const GPtrArray *charts, const char *title, const ChartPage *page,
                                 FILE *stream, GError **error) {
    g_autoptr(Canvas) canvas = canvas_new();
    double width = content_width(page);
    double top = title_bottom(page);
    double x_axis = X_TICKS_HEIGHT + AXIS_TITLE_SIZE;
    double unplotted = top + x_axis;
    g_autofree double *headings = g_new(double, charts->len);
    g_autofree Panel *panels = g_new(Panel, charts->len);
    for (guint i = 0; i < charts->len; i++) {
        panels[i] =
            (Panel){charts->pdata[i], .mean_width = chart_mean_width(charts->pdata[i], width)};
        headings[i] = heading_height(canvas, &panels[i], width);
        unplotted += headings[i] + GAP;
    }
    int height = page_height(page, unplotted + charts->len * PANEL_HEIGHT);
    if (!canvas_open(canvas, page->width, height, error))
        return FALSE;
    draw_header(canvas, title, NULL, page);

    double plot = fmax(floor((height - unplotted) / MAX(charts->len, 1)), LINE_HEIGHT);
    for (guint i = 0; i < charts->len; i++) {
        draw_heading(canvas, &panels[i], page, top);
        top += headings[i];
        double bottom = top + plot + (i == charts->len - 1 ? x_axis : 0);
        panels[i].area = (Box){margin(page), top, margin(page) + width, bottom};
        top = bottom + GAP;
    }
    plot_line_panels(canvas, panels, charts->len);
    return finish(canvas, stream, error);
}

void chart_load_fonts(void) {
    g_autoptr(Canvas) canvas = canvas_new();
    for (Font font = 0; font < FONT_COUNT; font++)
        canvas_text_width(canvas, font, "0");
}
