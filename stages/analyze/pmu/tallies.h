/* A run's counted events within the trim: each event's total and course, and each core's. */
#pragma once

#include <math.h>

#include "stages/analyze/time/span.h"
#include "stages/store/model/counted_events.h"

typedef struct {
    Interval time;
    double count;
    double estimate; /* NaN when it is not known */
} TallyPoint;

typedef struct Tally Tally;
struct Tally {
    char *name; /* EVENT or EVENT(cpuN), as tracecat names its columns */
    char *event;
    char *unit;
    int cpu;
    const Tally *whole; /* over all CPUs; itself for such a tally */
    GPtrArray *cpus;    /* Tally * or NULL, by CPU number; only in a whole */
    double count;       /* NaN when it was never counted */
    double estimate;
    double running;   /* the lowest share of an interval that it had a counter */
    gint64 listed_ns; /* how long it was asked for; 0 when the file gives no time */
    GArray *points;   /* TallyPoint, in order */
};

typedef struct {
    const Source *source;
    const Trim *trim;
    const Span *span;   /* NULL unless the counts are a time series */
    GPtrArray *events;  /* Tally *, in the order printed */
    gint64 duration_ns; /* of the event that was listed longest */
} Tallies;

/* NULL when the run counted nothing. The running phase keeps them. */
const Tallies *tallies_get(Analysis *analysis);
/* NULL when the event was not counted there. ANY_CPU gives the whole. */
const Tally *tally_on_cpu(const Tally *whole, int cpu);
/* Borrowed Tally *: each event, followed by its CPUs. */
GPtrArray *tallies_list(const Tallies *tallies);
/* How much of an interval's count the trim keeps, taking it to be evenly spread. */
double tallies_kept_share(const Tallies *tallies, Interval time);

static inline double per_second(double count, gint64 duration_ns) {
    return duration_ns > 0 ? count * NS_PER_S / (double)duration_ns : NAN;
}

/* Of the estimate or, where there is none, of the count. */
static inline double tally_point_rate(const TallyPoint *point) {
    return per_second(isnan(point->estimate) ? point->count : point->estimate,
                      interval_length(point->time));
}
