/* Which time of a capture is measured. time/span.h finds it. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 start_ns; /* cut from the start, and from the end */
    gint64 end_ns;
    const char *marker; /* keep the time inside slices of this name; can be NULL */
    const char *until;  /* with it, keep from each marker to the next slice of this name */
} Trim;

static inline gboolean trim_is_set(const Trim *trim) {
    return trim->start_ns || trim->end_ns || trim->marker;
}

/* "none", or the trim as a config would give it. */
char *trim_describe(const Trim *trim);
