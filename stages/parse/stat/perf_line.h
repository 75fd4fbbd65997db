/* One row of Linux perf stat, as text or with -x:
 *
 *     [TIME] [CPUn | COMM-TID | SOCKET CPUS] VALUE [UNIT] EVENT [# METRIC] [( +- F% )] [(F%)]
 *     [TIME] [CPUn | COMM-TID | SOCKET CPUS] VALUE UNIT EVENT [VARIANCE%] RUN_NS PERCENT [METRIC]
 */
#pragma once

#include "stages/parse/stat/counts.h"

enum { NO_TIME = -1 };

typedef struct {
    StatLine line;
    gint64 end_ns; /* of the interval, under -I; else NO_TIME */
    gboolean unsupported;
} PerfLine;

/* Takes the time that starts a row of -I. */
gboolean perf_take_time(Text *text, gint64 *end_ns);
gboolean perf_read_text(Text text, PerfLine *read);
gboolean perf_read_separated(Text text, char separator, PerfLine *read);
/* The separator with which `text` is a row of -x, or 0. */
char perf_find_separator(Text text);
/* The line without the quotes that a CSV writer put around its fields. It may be kept in `room`. */
Text perf_unquote(Text line, GString *room);
