/* Nearest-rank percentiles. */
#pragma once

#include <glib.h>

/* Its place among `count` sorted values, from 1. */
static inline gint64 percentile_rank(gint64 count, int percent) {
    return MAX((count * percent + 99) / 100, 1);
}

/* Of a sorted array: 0 gives the lowest value, 100 the highest. NaN when it is empty. */
double doubles_percentile(const GArray *sorted, int percent);
