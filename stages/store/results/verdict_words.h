/* Checks and causes in the words that every report uses. */
#pragma once

#include "stages/store/results/verdicts.h"

/* "21.4 ms": four digits, and no exponent for everyday sizes. */
char *quantity_describe(double value, const char *unit);
/* "frames.p95", or "cpu_load.avg[big]". */
char *check_subject(const Check *check);
/* One line without the series: "frames.p95 21.4 ms, +19.6% against 17.9 ms, since b103". */
char *check_describe(const Check *check);
/* One line: "thread_load.time[game/RenderThread] 6120 ms, +25.7% against 4870 ms". */
char *cause_describe(const Cause *cause);
