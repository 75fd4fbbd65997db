/* What simpleperf stat and perf stat counted, and the program starts that place it in time. */
#pragma once

#include "stages/store/model/source.h"

enum { ANY_CPU = -1 };

/* One event's count within one interval: never cumulative. */
typedef struct {
    Interval time; /* of no length when the file does not say how long it was */
    const char *event;
    int cpu;
    const char *thread; /* NAME-TID, or perf's socket or core; can be NULL */
    double count;       /* as printed; NaN when the event was not counted */
    double estimate;    /* scaled for multiplexing; NaN when that cannot be done */
    const char *unit;
    double running; /* the share of the time that it had a counter, 0 to 1; NaN if not known */
} CountedEvent;

void source_add_counted_event(Source *source, const CountedEvent *counted);

void source_add_exec(Source *source, gint64 ts_ns, gint64 tid, Text task, Text filename);
/* How often the boot-clock sources read so far saw `program` start. `ts_ns` is the first time. */
int store_find_execs(Store *store, const char *program, gint64 *ts_ns);
