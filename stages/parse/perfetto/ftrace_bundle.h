/* The state of reading a trace's FtraceEventBundles. */
#pragma once

#include "stages/parse/perfetto/ftrace_kinds.h"
#include "stages/parse/perfetto/reader.h"

typedef struct {
    PerfettoReader *reader;
    FtraceKinds *kinds;
    BundleDecoder *decoder; /* these two are for a bundle that was not decoded ahead */
    BundleItems items;
    gboolean has_clock;
    gint64 to_boot_ns;

    /* Of the bundle being read. */
    int cpu;
    FtraceKind *compact_kind;
    gboolean is_whole;
} BundleReader;

/* Moves a kernel event's time to the boot clock. FALSE when it cannot be a time. */
static inline gboolean bundle_time(const BundleReader *bundle, gint64 *ts_ns) {
    return time_is_valid(*ts_ns) && time_is_valid(*ts_ns += bundle->to_boot_ns);
}

/* ftrace_events.c: hands the items from `first` up to `end` to the source. */
void bundle_read_items(BundleReader *bundle, BundleItems *items, size_t first, size_t end);
