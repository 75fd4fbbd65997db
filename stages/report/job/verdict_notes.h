/* What a summary says about a job's verdicts as a whole. */
#pragma once

#include "stages/report/xlsx/tone.h"
#include "stages/store/results/job_result.h"

/* "PASS", "FAIL" or "INCOMPLETE"; or, for a job that passes, "SUSPECT" or "Nothing was checked". */
const char *job_verdict(const JobResult *job);
/* The same as one word in small letters. */
const char *job_status_word(const JobResult *job);
Tone job_tone(const JobResult *job);
/* "3 checks: 1 fail, 2 pass; 1 stale" */
char *verdicts_tally(const Verdicts *verdicts);
/* One line of counts for all that did not fail. */
char *job_rest(const JobResult *job);
guint verdicts_count_stale_series(const Verdicts *verdicts);

/* Each is a sentence, or NULL where it does not apply. Only the last holds users' text. */

/* Why a job is incomplete though no run failed and no check lacks data. */
const char *job_other_gap(const JobResult *job);
const char *verdicts_baseline_warning(const Verdicts *verdicts);
char *verdicts_stale_warning(const Verdicts *verdicts);
/* "Not fit to judge: RUN: FILE: REASON" */
char *unfit_describe(const KeyValue *unfit);
/* char *: those of the three sentences that apply. */
GPtrArray *job_cautions(const JobResult *job);
/* The same, after a line for each of the first few runs that are unfit. */
GPtrArray *job_warnings(const JobResult *job);
