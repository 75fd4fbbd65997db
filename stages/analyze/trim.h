/* Which time of a capture is measured. time/span.h finds it. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 start_ns; /* cut from the start, and from the end */
    gint64 end_ns;
    const char
        *marker;       /* keep the time inside slices of this name, with * as a wildcard; or NULL */
    const char *until; /* with it, keep from each marker to the next slice of this name */
    gint64 from_ns;    /* keep only from this long after the start */
    gint64 to_ns;      /* and only up to this long after it; 0 sets no limit */
} Trim;

/* One of the config's `phases`. */
typedef struct {
    const char *name;
    Trim trim;
} NamedTrim;

static inline gboolean trim_is_set(const Trim *trim) {
    return trim->start_ns || trim->end_ns || trim->marker || trim->from_ns || trim->to_ns;
}

/* "none", or the trim as a config would give it. */
char *trim_describe(const Trim *trim);
