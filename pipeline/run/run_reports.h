/* The files that are written for one run, besides its database. */
#pragma once

#include "stages/store/model/store.h"
#include "stages/store/results/run_result.h"

/* Writes them in `folder`, and lists them in the store. `charts` are Chart *. */
gboolean run_reports_write(Store *store, const GPtrArray *charts, const char *folder,
                           GError **error);
