/* The peaks and the growth of each process in a trace, over the running phase. */
#pragma once

#include "stages/analyze/time/span.h"
#include "stages/store/model/memory.h"

typedef struct {
    const char *name; /* "all" for the whole system */
    guint owner;      /* index into Memory.owners */
    gboolean is_system;
    double peaks[MEMORY_KINDS]; /* NaN when unknown. PSS includes swap, as that of dumpsys does */
    double coverages[MEMORY_KINDS];
    double growth; /* KiB a minute, or NaN */
    gint64 growth_ns;
    gboolean logged;
} Footprint;

/* The source whose memory data covers the most time, or NULL. */
const Source *analysis_memory_source(const Analysis *analysis);
/* When the values of that owner's kind are known, whatever the trim. */
Interval memory_known_time(const Source *source, const MemoryOwner *owner, MemoryKind kind);

/* Footprint *: those that have a peak of that kind, the highest first, and one for each name.
 * The list is the caller's, and its items the phase's. */
GPtrArray *footprints_by_peak(Analysis *analysis, const Source *source, MemoryKind kind);
/* The same by growth. Of the processes of one name, the longest-lived stands for all. */
GPtrArray *footprints_by_growth(Analysis *analysis, const Source *source);
/* Every process that has a size, by its highest. */
GPtrArray *footprints_by_size(Analysis *analysis, const Source *source);
