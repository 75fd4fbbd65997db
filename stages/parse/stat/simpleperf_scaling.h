/* Turns the counts that simpleperf printed into counts per interval, with estimates. */
#pragma once

#include "stages/parse/stat/counts.h"

typedef struct {
    gboolean per_interval; /* the user said so; a count that falls proves it too */
    gboolean warned;       /* the log says that there were more events than counters */
} SimpleperfHints;

/* How many events need a hardware counter, if no row says how long it had one; else 0. */
guint simpleperf_events_without_shares(const Counts *counts);

void simpleperf_scale(Counts *counts, SimpleperfHints hints);
