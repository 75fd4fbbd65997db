/* The numbers that are summarised, compared and checked. Unknown is never zero: a metric that has
 * no data does not exist. */
#pragma once

#include "stages/store/db/database.h"

typedef enum { BETTER_LOWER, BETTER_HIGHER, BETTER_NEITHER } Better;

const char *better_name(Better better);

typedef struct {
    const char *name;
    const char *scope;
    double value;
    const char *unit;
    Better better;
    double coverage; /* known time over the span, 0 to 1 */
    const char *module;
    /* What shaped the value, as "key=value" pairs joined by ";". Only values with equal
     * fingerprints can be compared. */
    const char *fingerprint;
    gboolean overall;  /* it is what a check with no scope means */
    gboolean headline; /* one of the run's key numbers */
} Metric;

void metric_save(Database *database, const Metric *metric);
/* Appends the run's metrics, in the order saved, to an array of Metric. */
void metrics_load(Database *database, GArray *metrics, GStringChunk *texts);
