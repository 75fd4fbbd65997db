/* Tracks by name, in which a sample holds until the next. The last holds to the end of the span if
 * the track is logged on change, and else has no weight. */
#pragma once

#include "stages/analyze/time/steps.h"

typedef struct {
    const Source *source;
    const Track *track;
    const char *name;
    gint64 counted_ns; /* of sampled_span() */
    gint64 samples;
    double mean;
    double min; /* of every sample */
    double max;
    double coverage;
    double zero_share;     /* of the known time */
    Correction correction; /* of the mean and residency, by the last sample's hold */
} Sampled;

/* Sampled *: the run's tracks of that kind that have data, in natural order of their names. Of
 * two with one name, the more exact is taken. The list is the caller's, and its items the
 * analysis's. */
GPtrArray *sampled_find_all(Analysis *analysis, TrackKind kind);
/* The same, with the highest peak first. */
GPtrArray *sampled_rank_by_peak(Analysis *analysis, TrackKind kind);
/* From its first sample to where its last stops holding, within the trim. */
Span *sampled_span(Analysis *analysis, const Sampled *sampled);
/* Of two tracks for one quantity: events beat polls, and then more samples beat fewer. */
gboolean sampled_is_more_exact(const Sampled *sampled, const Sampled *other);

/* For its metrics' fingerprints, as one capture can hold both events and polls. */
static inline const char *sampled_basis(const Sampled *sampled) {
    return sampled->track->polled ? "from=polls" : NULL;
}

/* For its metrics: how few polls they rest on, or how long a clock was off. Can be NULL. */
char *sampled_caveat(const Sampled *sampled);
/* `infos` are those of .avg, .min and .max, in that order. Values are multiplied by `scale`. */
void sampled_add_metrics(Analysis *analysis, const Sampled *sampled, const MetricInfo *infos,
                         const char *scope, double scale);
/* A row of figures for each of `all`, under a first column of that name. */
void sampled_write(const GPtrArray *all, const char *name_column, const char *unit, Table *table);

/* Adds one track's steps to a chart over time. */
void sampled_plot_track(Chart *chart, const char *name, const Track *track, const Span *span,
                        double scale);
/* A chart of those of `all` (Sampled *), or NULL when there are none. */
Chart *sampled_chart(Analysis *analysis, const GPtrArray *all, const char *name, const char *title,
                     const char *label, const char *unit, double scale);
/* Those of `all` whose names match any of the patterns, in which * is a wildcard. */
GPtrArray *sampled_choose(const GPtrArray *all, char **patterns);
