/* What the writers of a job's summaries share. */
#pragma once

#include "stages/report/job/findings.h"
#include "stages/report/job/trend_charts.h"
#include "stages/report/run/key_numbers.h"

typedef struct {
    const JobResult *job;
    const Findings *findings;
    Trends *trends;
    GPtrArray *pivot_charts; /* Chart *, one for each of the job's pivots */
} Summary;

/* Writes the PNGs, and removes those of earlier jobs. */
gboolean summary_charts_write(const Summary *summary, GError **error);
/* Adds each run to `numbers` as it goes, so that no run is read twice. */
gboolean summary_json_write(const Summary *summary, KeyNumbers *numbers, GError **error);
gboolean summary_workbook_write(const Summary *summary, const KeyNumbers *numbers, GError **error);
/* index.html */
gboolean summary_page_write(const Summary *summary, const KeyNumbers *numbers, GError **error);

/* All of those, in the job's folder. */
gboolean summary_files_write(const Findings *findings, GError **error);
