#include "stages/report/html/timeline_block.h"

#include "charts/palette.h"
#include "charts/timeline.h"
#include "stages/report/html/series_block.h"

enum { TIME_DIGITS = 7 };

static void put_item(Page *page, const Chart *chart, const TimelineBlock *block) {
    JsonWriter *json = &page->json;
    json_open_object(json);
    json_put_string(json_key(json, "kind"), block->kind == BLOCK_MOMENT  ? "moment"
                                            : block->kind == BLOCK_SLICE ? "slice"
                                                                         : "state");
    if (block->kind < chart->series->len)
        json_put_string(json_key(json, "state"),
                        ((const Series *)chart->series->pdata[block->kind])->name);
    json_key(json, "start");
    page_put_rounded(page, block->start, TIME_DIGITS);
    json_key(json, "end");
    page_put_rounded(page, block->end, TIME_DIGITS);
    json_put_int(json_key(json, "lane"), block->lane);
    json_put_int(json_key(json, "row"), block->row);
    page_put_colour(json_key(json, "colour"), block_colour(block->kind, block->on_path));
    if (block->on_path)
        json_put_bool(json_key(json, "on_path"), TRUE);
    if (block->label)
        json_put_string(json_key(json, "label"), block->label);
    json_close_object(json);
}

void page_put_timeline(Page *page, const Chart *chart) {
    JsonWriter *json = &page->json;
    json_open_array(json_key(json, "categories")); /* which would label the x axis */
    json_close_array(json);
    json_open_array(json_key(json, "lanes"));
    for (guint lane = 0; lane < chart->categories->len; lane++) {
        json_open_object(json);
        json_put_string(json_key(json, "name"), chart->categories->pdata[lane]);
        json_put_int(json_key(json, "rows"), timeline_slice_rows(chart, lane));
        json_close_object(json);
    }
    json_close_array(json);
    json_open_array(json_key(json, "items"));
    for (guint i = 0; i < chart->blocks->len; i++) {
        const TimelineBlock *block = &g_array_index(chart->blocks, TimelineBlock, i);
        if (timeline_block_fits(chart, block))
            put_item(page, chart, block);
    }
    json_close_array(json);
}
