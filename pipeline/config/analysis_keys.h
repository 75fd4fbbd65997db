/* The keys that shape a run's analysis: app, window, trim, phases, clusters, modules, charts,
 * queries, overrides. */
#pragma once

#include "pipeline/config/node.h"
#include "stages/analyze/analyze.h"

typedef struct {
    const Node *where;
    const Node *node; /* says which of the options were given */
    AnalyzeOptions options;
} Override;

typedef struct {
    AnalyzeOptions defaults;
    GArray *overrides; /* Override */
} AnalysisKeys;

gboolean analysis_keys_read(const Node *root, AnalysisKeys *keys, GError **error);
void analysis_keys_clear(AnalysisKeys *keys);

/* The options for a run with these labels, borrowed from `keys`. Later overrides win. */
AnalyzeOptions analysis_keys_for(const AnalysisKeys *keys, GTree *labels);

/* const char *: the name of each phase, those of the overrides too. */
GPtrArray *analysis_keys_phases(const AnalysisKeys *keys);

/* Checks a chart request as far as can be done without data. */
gboolean chart_request_check(const char *request, const AnalysisKeys *keys, GError **error);
