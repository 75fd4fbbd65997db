/* The analyze stage: runs modules over a closed store, and leaves their results in it. */
#pragma once

#include "stages/analyze/options.h"
#include "stages/analyze/phase.h"
#include "stages/store/model/store.h"

Analysis *analysis_new(Store *store, const AnalyzeOptions *options);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

/* Measures and presents the time that the options' trim keeps, and saves the metrics.
 * A module that fails, or a run with no metric at all, becomes a fatal issue in the store. */
void analysis_run(Analysis *analysis);
/* Chart *: all that analysis_run() made. They are in the store as well. */
const GPtrArray *analysis_charts(const Analysis *analysis);

/* Measures other time of the same run, before or after analysis_run(), and leaves in the phase the
 * metrics that its trim would give. It adds no table or chart, and the config's queries do not run.
 * Under any trim, counting kernel events needs Store.times_events. */
void analysis_measure(Analysis *analysis, Phase *phase);

/* One chart of several modules, in the grammar of module_call.h. Later ones overlay the first. */
Chart *analysis_plot(Analysis *analysis, const char *request, GError **error);
