/* Puts a job's runs into the history. A run that is there already, unchanged, costs one look-up. */
#pragma once

#include "stages/judge/history.h"
#include "stages/judge/rules.h"

/* A run of this job, and its place in the history. */
typedef struct {
    const RunEntry *entry;
    const char *series[SERIES_LABELS];
    const char *build;
    gboolean labelled; /* it has a build label */
    gint64 time_us;
    const char *stamp;   /* changes whenever its results can */
    const char *refusal; /* why it has no place in the order of builds, or NULL */
    gboolean hollow;     /* it gave no value, so the history keeps an earlier attempt's */
    GArray *salvage;     /* an earlier attempt's values, until record_salvage(); can be NULL */
    gint64 id;           /* of its row; 0 when it was refused */
} JobRun;

/* Returns a JobRun for each RunEntry *, with text in `texts`. With `partial`, a folder's other
 * repeats may be missing from `runs`. Failures show in database_check(). */
GArray *record_runs(Database *database, gint64 job, const GPtrArray *runs, gboolean partial,
                    const JudgeRules *rules, GStringChunk *texts);

/* Puts back the values that only an earlier attempt gave. A run that was judged gets them after
 * its verdicts, and the next job that has it will take them out again. */
void record_salvage(Database *database, JobRun *job_run, gboolean was_judged);
