/* A run's IR graphs as a section of its page. */
#pragma once

#include "stages/report/html/page.h"
#include "stages/store/db/database.h"

gboolean run_has_ir(Database *database);
/* Graphs past the limits are left out, and a note says so. */
void page_add_ir_section(Page *page, Database *database);
