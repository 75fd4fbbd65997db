/* Critical paths added up by thread, state and detail: one path, or those of many stretches. */
#pragma once

#include "stages/analyze/waits/critical_path.h"

/* Its texts are the segments', so they can be compared by address. */
typedef struct {
    const char *label; /* "process/thread"; threads of one name add up */
    ThreadState state;
    const char *detail;
    gint64 ns;

    /* Those under which most of its time was spent; see PathSegment. */
    const char *slice;
    const char *waiter;
    const char *awaited;
    const char *reason;
    const char *cluster;
    double freq_khz; /* the mean while it ran on that cluster; else NaN */
} PathShare;

typedef struct PathSum PathSum;

PathSum *path_sum_new(void);
void path_sum_free(PathSum *sum);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PathSum, path_sum_free)

/* Adds an array of PathSegment. */
void path_sum_add(PathSum *sum, const GArray *path);
gint64 path_sum_ns(const PathSum *sum);
/* PathShare, longest first. They add up to path_sum_ns(). */
GArray *path_sum_shares(const PathSum *sum);
/* The same by thread and state alone, each with its commonest detail. */
GArray *path_sum_states(const PathSum *sum);
/* The same, but all the time spent waiting for one thread, `awaited`, is one share. */
GArray *path_sum_waits(const PathSum *sum);
/* The part of the sum that is in one of those. */
PathSum *path_sum_within(const PathSum *sum, const PathShare *wait);
/* The time of the share with that one's label, state and detail, which can be of another sum. */
gint64 path_sum_find_ns(const PathSum *sum, const PathShare *like);

/* One plain sentence on where most of the time went, with its full stop. */
char *path_sentence(const PathSum *sum);
/* One share as words without its time, such as "RenderThread ran DrawFrames on little at 400 MHz".
 */
char *path_share_words(const PathShare *share);
