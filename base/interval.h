/* Stretches of time, in nanoseconds. */
#pragma once

#include <glib.h>

#define NS_PER_US G_GINT64_CONSTANT(1000)
#define NS_PER_MS G_GINT64_CONSTANT(1000000)
#define NS_PER_S G_GINT64_CONSTANT(1000000000)

/* Timestamps lie within this of zero (146 years), so that no sum or difference of two overflows. */
#define TIME_LIMIT_NS (G_MAXINT64 / 2)

typedef struct {
    gint64 start_ns;
    gint64 end_ns;
} Interval;

#define INTERVAL_NONE ((Interval){TIME_LIMIT_NS, -TIME_LIMIT_NS})
#define INTERVAL_ALL ((Interval){-TIME_LIMIT_NS, TIME_LIMIT_NS})

static inline gboolean time_is_valid(gint64 ts_ns) {
    return ts_ns > -TIME_LIMIT_NS && ts_ns < TIME_LIMIT_NS;
}

/* An interval of one instant exists, and has no length. */
static inline gboolean interval_exists(Interval interval) {
    return interval.start_ns <= interval.end_ns;
}

static inline gint64 interval_length(Interval interval) {
    return interval_exists(interval) ? interval.end_ns - interval.start_ns : 0;
}

static inline void interval_include(Interval *interval, gint64 ts_ns) {
    interval->start_ns = MIN(interval->start_ns, ts_ns);
    interval->end_ns = MAX(interval->end_ns, ts_ns);
}

static inline Interval interval_hull(Interval a, Interval b) {
    return (Interval){MIN(a.start_ns, b.start_ns), MAX(a.end_ns, b.end_ns)};
}

static inline Interval interval_overlap(Interval a, Interval b) {
    return (Interval){MAX(a.start_ns, b.start_ns), MIN(a.end_ns, b.end_ns)};
}

/* Sorts an array of Interval and joins those that touch. */
void intervals_normalise(GArray *intervals);
/* In such an array, the index of the first that ends at or after the time; else its length. */
guint intervals_first_reaching(const GArray *intervals, gint64 ts_ns);
