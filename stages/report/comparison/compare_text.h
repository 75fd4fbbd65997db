#pragma once

#include <stdio.h>

#include "stages/store/results/run_result.h"

/* The sides' names, the findings, and the first rows of each table. */
gboolean report_compare_text(Database *database, const RunResult *comparison, FILE *stream,
                             GError **error);
