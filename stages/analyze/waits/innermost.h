/* The innermost slice of a thread at any instant, as a path names it. */
#pragma once

#include "stages/analyze/analysis.h"

/* It holds until the next. */
typedef struct {
    gint64 ts_ns;
    const char *name; /* from `texts`; "" outside any slice */
} Innermost;

typedef struct InnermostSlices InnermostSlices;

/* `texts` must outlast it. */
InnermostSlices *innermost_slices_new(Analysis *analysis, const Source *source,
                                      GStringChunk *texts);
void innermost_slices_free(InnermostSlices *slices);

/* Innermost, in time order; NULL for a thread with no slices. The first call for a thread reads all
 * of its slices. */
const Spool *innermost_slices_of(InnermostSlices *slices, ThreadId thread);

/* Whether that name is of a wait for one of ART's locks. */
gboolean slice_is_contention(const char *name);
