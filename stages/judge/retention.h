/* Which values the history keeps. */
#pragma once

#include "stages/judge/rules.h"

enum { MOST_RECORDED_COUNTERS = 500 };

/* Takes out of `metrics` (Metric) the counters past the first so many by name that no rule names.
 */
void retention_limit_counters(GArray *metrics, const JudgeRules *rules);
/* The run's key, changed by the rules that name counters, so that a new one records it again. */
char *retention_stamp(const char *key, const JudgeRules *rules);

/* Whether a verdict, a cause or a table could read such a value of a build, however old. Overall
 * values are kept besides. */
gboolean retention_needs(const JudgeRules *rules, const char *metric, const char *scope);
