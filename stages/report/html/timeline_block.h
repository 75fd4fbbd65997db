/* The part of a chart's block that timeline.js draws. */
#pragma once

#include "charts/chart.h"
#include "stages/report/html/page.h"

void page_put_timeline(Page *page, const Chart *chart);
