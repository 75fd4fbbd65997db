/* What a run's workbook and its page both list, and in which order. Texts are borrowed. */
#pragma once

#include "stages/store/results/run_result.h"

/* The modules (const char *) that have one of the tables (TableInfo) or charts (Chart *). */
GPtrArray *outline_modules(const GArray *tables, const GPtrArray *charts);
/* KeyValue: the run's properties that mean something to a reader. */
GArray *outline_settings(const RunResult *run);
/* "data_loss: perfetto.trace: 3 events were lost" */
char *issue_describe(const RunIssue *issue);
/* Of a comparison: "worse", "better", "mixed", "changed", "same" or "unknown". NULL for a run. */
const char *outline_outcome(const RunResult *run);
/* The word that heads a report. That a comparison was made is no news, so it has its outcome. */
const char *outline_status(const RunResult *run);
