/* The keys of a config that follow from the newest run of each series, as YAML. */
#pragma once

#include "pipeline/commands/init/newest_runs.h"

/* `newest` are NewestRun, which this analyses. Appends app, clusters, overrides, expect, and
 * budgets in a comment. */
gboolean fitted_keys_append(GString *yaml, const GArray *newest, GError **error);
