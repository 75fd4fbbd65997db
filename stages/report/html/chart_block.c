#include "stages/report/html/chart_block.h"

#include "charts/flame_tree.h"
#include "charts/palette.h"
#include "charts/shades.h"
#include "stages/report/html/pages.h"
#include "stages/report/html/timeline_block.h"
#include "stages/report/text/json_lists.h"

enum { FLAME_DIGITS = 9, RAMP_STEPS = 32 };

static void put_axis(JsonWriter *json, const ChartAxis *axis) {
    json_open_object(json);
    json_put_string(json_key(json, "label"), axis->label);
    json_put_string(json_key(json, "unit"), axis->unit);
    json_put_real(json_key(json, "min"), axis->min);
    json_put_real(json_key(json, "max"), axis->max);
    json_close_object(json);
}

static void put_shades(Page *page, const GArray *shades) {
    JsonWriter *json = &page->json;
    json_open_array(json_key(json, "shades"));
    for (guint i = 0; i < shades->len; i++) {
        const Shade *shade = &g_array_index(shades, Shade, i);
        json_open_object(json);
        json_put_string(json_key(json, "name"), shade->name);
        json_put_real(json_key(json, "start"), shade->start);
        json_put_real(json_key(json, "end"), shade->end);
        json_put_int(json_key(json, "row"), shade->row);
        page_put_colour(json_key(json, "colour"), shade_colour(shade));
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_ramp(JsonWriter *json, guint32 (*colour_at)(double), double from) {
    json_open_array(json_key(json, "ramp"));
    for (int i = 0; i <= RAMP_STEPS; i++)
        page_put_colour(json, colour_at(from + (1 - from) * i / RAMP_STEPS));
    json_close_array(json);
}

/* Paths are long and few, so each is written once. */
static void put_libraries(JsonWriter *json, const GPtrArray *by_category) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    json_open_array(json_key(json, "library_of"));
    for (guint i = 0; i < by_category->len; i++) {
        const char *path = by_category->pdata[i] ? by_category->pdata[i] : "";
        guint place = paths->len;
        if (!g_ptr_array_find_with_equal_func(paths, path, g_str_equal, &place))
            g_ptr_array_add(paths, (gpointer)path);
        json_put_int(json, place);
    }
    json_close_array(json);
    json_put_strings(json_key(json, "libraries"), paths);
}

static void put_flame(Page *page, const Chart *chart) {
    JsonWriter *json = &page->json;
    g_autoptr(GArray) boxes = flame_boxes_depth_first(chart);
    json_open_array(json_key(json, "boxes"));
    for (guint i = 0; i < boxes->len; i++) {
        const FlameBox *box = &g_array_index(boxes, FlameBox, i);
        json_open_array(json);
        page_put_rounded(page, box->width, FLAME_DIGITS);
        json_put_int(json, box->depth);
        json_put_int(json, box->name < chart->categories->len ? (gint64)box->name : -1);
        page_put_rounded(page, box->change, FLAME_DIGITS);
        json_close_array(json);
    }
    json_close_array(json);
    json_put_strings(json_key(json, "categories"), chart->categories);
    put_libraries(json, chart->libraries);
    json_open_array(json_key(json, "colours"));
    for (guint i = 0; i < chart->categories->len; i++)
        page_put_colour(json, name_colour(chart->categories->pdata[i]));
    json_close_array(json);
    put_ramp(json, change_colour, -1);
}

void page_add_chart(Page *page, const Chart *chart, guint allowance, const GPtrArray *links) {
    static const char *const types[] = {"lines",    "bars",  "stacked_bars",
                                        "heat_map", "flame", "timeline"};
    JsonWriter *json = page_open_block(page, types[chart->kind]);
    json_put_string(json_key(json, "name"), chart->name);
    json_put_string(json_key(json, "title"), chart->title);
    json_put_string(json_key(json, "note"), chart->note);
    put_axis(json_key(json, "x"), &chart->x);
    json_open_array(json_key(json, "y"));
    put_axis(json, &chart->y[0]);
    put_axis(json, &chart->y[1]);
    json_close_array(json);
    page_put_series(page, chart, allowance);
    put_shades(page, chart->shades);
    json_put_strings(json_key(json, "links"), links);
    if (chart->kind == CHART_FLAME)
        put_flame(page, chart);
    else if (chart->kind == CHART_TIMELINE)
        page_put_timeline(page, chart);
    else
        json_put_strings(json_key(json, "categories"), chart->categories);
    if (chart->kind == CHART_HEAT_MAP) {
        json_put_int(json_key(json, "rows"), chart_heat_rows(chart));
        put_ramp(json, heat_colour, 0);
    }
    json_close_object(json);
}

gboolean report_chart_page(const Chart *chart, const char *caption, const char *path,
                           GError **error) {
    g_autoptr(Page) page = page_new(path, caption ? caption : chart->title, NULL, FALSE, error);
    if (!page)
        return FALSE;
    g_autoptr(GPtrArray) charts = g_ptr_array_new();
    g_ptr_array_add(charts, (gpointer)chart);
    page_open_section(page, "");
    page_add_chart(page, chart, chart_block_allowance(charts), NULL);
    page_close_section(page);
    return page_commit(page, error);
}
