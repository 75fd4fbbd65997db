#pragma once

#include "stages/store/results/change.h"
#include "stages/store/results/run_result.h"

/* Writes compare.json. `comparison` has the sides' names and the issues; `changes` are Change. */
gboolean report_compare_json(const RunResult *comparison, const GArray *changes, const char *path,
                             GError **error);
