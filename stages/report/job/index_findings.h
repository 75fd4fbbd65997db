/* The start of index.html: the findings, what is missing, the grid, and each finding's detail. */
#pragma once

#include "stages/report/html/page.h"
#include "stages/report/job/run_links.h"
#include "stages/report/job/summary.h"

void index_add_findings(Page *page, const Summary *summary, RunLinks *links);
/* Whether a finding's detail has that trend. */
gboolean index_findings_show(const Summary *summary, const Trend *trend);
/* A chart whose points open their runs. */
void index_add_trend(Page *page, const Trend *trend, RunLinks *links);
