/* The lists of the busiest processes and threads that follow a chart's zoom. */
#pragma once

#include "stages/report/html/page.h"
#include "stages/store/db/database.h"

/* Adds nothing for a chart that has none. */
void page_add_who_ran(Page *page, Database *database, const char *chart);
