/* What programs write to trace_marker: Android's sections and counters. */
#pragma once

#include "stages/store/model/source.h"

/* `tid` wrote `text`. Text that is no atrace marker is passed over. */
void atrace_marker(Source *source, gint64 ts_ns, gint64 tid, Text text);

/* The same from a kernel driver, which gives the parts as fields. `kind` is 'B', 'E' or 'C'. */
void atrace_fields(Source *source, gint64 ts_ns, gint64 tid, char kind, Text name, double value);
