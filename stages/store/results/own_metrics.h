/* A team's own numbers, as their file gave them. */
#pragma once

#include "stages/store/model/better.h"
#include "stages/store/model/source.h"

typedef struct {
    const char *name; /* without "user." */
    const char *scope;
    double value; /* NaN when the run's files disagree on it */
    const char *unit;
    Better better;
} OwnMetric;

/* FALSE if the name and scope are taken. If the two differ, neither counts from then on. */
gboolean source_add_own_metric(Source *source, const OwnMetric *metric);
/* OwnMetric, in the order added. */
GArray *source_own_metrics(const Source *source, GStringChunk *texts);
