/* The words that reports share for one check. They hold users' text: each writer escapes them. */
#pragma once

#include "stages/report/xlsx/tone.h"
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
/* Whether it went bad by rising: over its budget, or above its baseline. */
gboolean check_rose(const Check *check);
Tone check_tone(const Check *check);
/* A branch, device or scenario. Empty where there is none, as for the scenario "default". */
const char *shown_label(const char *key, const char *value);
const char *check_label(const Check *check, const char *key);

/* "Frame time, p95 during battle" */
char *check_title(const Check *check);
/* "+34.8%" against the baseline, or the value where that is what a budget limits. */
char *check_brief(const Check *check);
/* "24.1 ms, +34.8% against 17.8 ms", or "52.6 fps, under the budget of 55 fps". */
char *check_outcome(const Check *check);

/* A line of detail: "Self time: Draw", "timer.self[Draw]" and "12,662 ms, +20.0% against ...". */
typedef struct {
    char *title;
    char *name; /* as configs have it; empty for a label */
    char *outcome;
} Detail;

Detail cause_detail(const Cause *cause);
/* Of checks (const Check *) of one thing: the worst one's, and how many more series there are. */
Detail measure_detail(const GPtrArray *checks);
void detail_clear(Detail *detail);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Detail, detail_clear)

/* A line (char *) for each of the likeliest causes, by their metrics' names. */
GPtrArray *check_causes(const Check *check, guint at_most);
