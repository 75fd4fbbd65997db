/* What a table of runs says of each: how its data was read, and what the checks made of it. */
#pragma once

#include "stages/report/run/key_numbers.h"
#include "stages/store/results/verdicts.h"

typedef struct {
    /* The worst of the checks that rest on it, or "fail" where a trend marks its earlier build.
     * Else NULL. */
    const char *verdict;
    Tone tone;
} RunStanding;

/* NULL for a job with no checks. */
GHashTable *run_standings_new(const Verdicts *verdicts);
RunStanding run_standing(GHashTable *standings, const KeyRow *row);
/* "corrupt: game.pftrace: …", of its first issues and one of each kind; empty when it has none. */
char *run_issues_text(const KeyRow *row);
