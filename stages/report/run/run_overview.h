/* The first sheet of a run's workbook. */
#pragma once

#include "stages/report/xlsx/book.h"
#include "stages/store/results/run_result.h"

/* Writes all but the list of contents, whose lines overview_list() then adds. `chart` goes
 * under the key numbers, and can be NULL. */
void overview_fill(Sheet *overview, const RunResult *run, const Chart *chart);
/* `sheet` is NULL for something that has none, and is then shown as `name`. A negative count of
 * rows is not shown. */
void overview_list(Sheet *overview, const Sheet *sheet, const char *name, gint64 rows,
                   const char *description);
