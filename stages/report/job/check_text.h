/* The words that reports share for one check. They hold users' text: each writer escapes them. */
#pragma once

#include "stages/store/results/verdicts.h"

enum { TOP_CAUSES = 3 };

/* "pass", or "pass (stale)". */
char *check_verdict_text(const Check *check);
/* "+19.6%" against the broken limit or the baseline. Empty when there is no such number. */
char *check_change_text(const Check *check);
/* In percent against the baseline, for a table that shows both. Can be NaN. */
double check_baseline_change(const Check *check);
/* "last good b108, first bad b109", for a failure. */
char *check_onset(const Check *check);
/* "min 55 fps, max 61 fps". Empty unless this is a budget. */
char *check_limits(const Check *check, const char *unit);
/* A line (char *) for each of the likeliest causes. */
GPtrArray *check_causes(const Check *check, guint at_most);
/* char *: a line for each of the first checks that moved with it. */
GPtrArray *check_followers(const Check *check);
