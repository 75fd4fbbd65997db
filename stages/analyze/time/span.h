/* The time that counts: a source's span, narrowed by the trim, less suspend. */
#pragma once

#include "stages/analyze/analysis.h"

typedef struct {
    const Source *source;
    Interval whole;     /* from the start of the first part to the end of the last */
    GArray *kept;       /* Interval: what the trim keeps, suspend included; all time without one */
    GArray *parts;      /* Interval: what counts, in order */
    gint64 duration_ns; /* suspend included */
    gint64 counted_ns;  /* the sum of the parts */
    guint stretches;    /* how many of the kept intervals it has some of */
    gint64 origin_ns;   /* where time axes start; shared by sources that were recorded together */
} Span;

/* The source's own. The running phase keeps it. */
const Span *analysis_span(Analysis *analysis, const Source *source);
/* The source whose span stands for the run's: a scheduler trace, else the longest. NULL when the
 * trim leaves nothing of any. */
const Source *analysis_timing_source(Analysis *analysis);
/* The part of `extent` that the trim keeps, for records that need not lie in the source's span. */
Span *analysis_span_over(Analysis *analysis, const Source *source, Interval extent);
void span_free(Span *span);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Span, span_free)

static inline double span_seconds(const Span *span, gint64 ts_ns) {
    return (double)(ts_ns - span->origin_ns) / NS_PER_S;
}
/* Whether the trim keeps that instant. */
gboolean span_keeps(const Span *span, gint64 ts_ns);
/* How much of the interval the trim keeps. */
gint64 span_kept_ns(const Span *span, Interval interval);
/* How much of it lies in the span's parts. */
gint64 span_counted_ns(const Span *span, Interval interval);

/* How much of the interval the device was not suspended for, whatever the trim. */
gint64 analysis_awake_ns(const Analysis *analysis, const Source *source, Interval interval);
/* The share of the source's span in which no event was being lost, averaged over its CPUs. */
double analysis_recorded_share(Analysis *analysis, const Source *source);

/* Adds an issue when the trim's marker is missing, or the trim leaves nothing. */
void analysis_report_trim(Analysis *analysis);
