/* One result table, unreduced, after an unnamed column of row numbers, as pandas writes a frame. */
#pragma once

#include "stages/store/results/table.h"

/* Writes STEM.csv, and STEM.xlsx unless the table is past Excel's limit on rows. */
gboolean report_whole_table(Database *database, const TableInfo *table, const char *stem,
                            GError **error);
