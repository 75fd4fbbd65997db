/* Exact nearest-rank percentiles of more durations than fit in memory. They wait in a scratch
 * file, and where they are too many to load, each percentile is narrowed down a byte at a time. */
#pragma once

#include "base/scratch.h"

enum { DURATION_PERCENTILES = 3 }; /* the 50th, 95th and 99th */

/* Starts zeroed. */
typedef struct {
    gint64 count;
    gint64 longest_ns;
    gint64 *held; /* not in the file */
    guint held_count;
    GArray *blocks; /* where the others are */
} Durations;

void durations_clear(Durations *durations);

/* `duration_ns` is not negative. */
void durations_add(Durations *durations, Scratch *scratch, gint64 duration_ns);
/* Moves those that are in memory to the file. */
void durations_spill(Durations *durations, Scratch *scratch);
/* Counts those of `other` too, without copying what is in the file. */
void durations_include(Durations *durations, Scratch *scratch, const Durations *other);
/* There must be at least one. */
void durations_percentiles(const Durations *durations, Scratch *scratch,
                           gint64 percentiles_ns[DURATION_PERCENTILES]);
