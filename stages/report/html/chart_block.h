/* A chart as a block of a page. */
#pragma once

#include "charts/chart.h"
#include "stages/report/html/page.h"
#include "stages/report/html/series_block.h"

/* `allowance` is from chart_block_allowance(). `links` has an address or NULL for each category, or
 * that for each of the first few series in turn. It can itself be NULL. */
void page_add_chart(Page *page, const Chart *chart, guint allowance, const GPtrArray *links);
