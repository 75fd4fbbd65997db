/* A chart's series in its block, and how the charts of a page share its room for points. */
#pragma once

#include "charts/chart.h"
#include "stages/report/html/page.h"

/* The most points that one chart may keep, so that these charts (Chart *) fit on one page. */
guint chart_block_allowance(const GPtrArray *charts);

/* Thins the longest series until all fit in `allowance`. */
void page_put_series(Page *page, const Chart *chart, guint allowance);

/* 0xRRGGBB as CSS writes it. */
void page_put_colour(JsonWriter *json, guint32 colour);
