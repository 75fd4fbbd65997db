/* What the decoders of an FtraceEventBundle share. They return FALSE on damage. */
#pragma once

#include "stages/parse/perfetto/ftrace_kinds.h"
#include "stages/parse/perfetto/reader.h"

typedef struct {
    PerfettoReader *reader;
    FtraceKinds *kinds;
    GArray *comms; /* Text: the compact events' names */
    gboolean has_clock;
    gint64 to_boot_ns;
    int cpu; /* of the bundle being read */
} BundleReader;

/* Moves a kernel event's time to the boot clock. FALSE when it cannot be a time. */
static inline gboolean bundle_time(const BundleReader *bundle, gint64 *ts_ns) {
    return time_is_valid(*ts_ns) && time_is_valid(*ts_ns += bundle->to_boot_ns);
}

/* Counts the event, unless it is a copy of one that another data source gave. */
static inline gboolean bundle_admit(const BundleReader *bundle, FtraceKind *kind, gint64 ts_ns) {
    if (ftrace_kind_is_copy(kind, bundle->cpu, bundle->reader->sequence->id, ts_ns))
        return FALSE;
    kernel_event(bundle->reader->kernel, kind->counts->tally, bundle->cpu, ts_ns);
    return TRUE;
}

/* ftrace_events.c */
gboolean bundle_read_event(const BundleReader *bundle, Text message);
/* ftrace_compact.c */
gboolean bundle_read_compact(const BundleReader *bundle, Text message);
