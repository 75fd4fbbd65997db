/* What a run's page, or a comparison's, opens with. */
#pragma once

#include "stages/report/html/page.h"
#include "stages/store/results/run_result.h"

/* The module of a comparison's findings, which page_add_findings() shows in place of a table. */
#define FINDINGS_SECTION "findings"

/* A tile for each headline metric. */
void page_add_key_numbers(Page *page, const GArray *metrics);
/* A comparison's sentences, and a tile for each key number that moved. */
void page_add_findings(Page *page, Database *database, const char *outcome);
