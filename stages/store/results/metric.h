/* The numbers that are summarised, compared and checked. Unknown is never zero: a metric that has
 * no data does not exist. */
#pragma once

#include "stages/store/db/database.h"

#include "stages/store/model/better.h"

const char *better_name(Better better);

typedef struct {
    const char *name;
    const char *scope;
    double value;
    const char *unit;
    Better better;
    double coverage; /* known time over the span, 0 to 1 */
    const char *module;
    /* What shaped the value, as "key=value" pairs joined by ";". Only values whose
     * fingerprints match can be compared. */
    const char *fingerprint;
    gboolean overall;  /* it is what a check with no scope means */
    gboolean headline; /* one of the run's key numbers */
    /* For people; either can be empty. */
    const char *owner;  /* whose it is, where its scope does not say */
    const char *caveat; /* such as "rests on 1 frame time" */
} Metric;

/* A rule that was corrected gives most captures the values that it gave before. A fingerprint ends
 * in one of these to say whether this value is among them. */
#define FINGERPRINT_UNAFFECTED ";rule=unaffected"
#define FINGERPRINT_CORRECTED ";rule=corrected"

/* Whether two values can be compared. The endings above match each other, and a fingerprint from
 * before the correction, which has neither, matches only an unaffected value. */
gboolean fingerprints_match(const char *a, const char *b);

/* Where room is short, a coverage is given only under this. */
#define NOTABLE_COVERAGE 0.8

/* What to say beside its value: the owner, the caveat, and a coverage under `least_coverage`.
 * Empty when there is nothing. */
char *metric_remark(const Metric *metric, double least_coverage);

/* In an array of Metric; NULL when it has none. */
const Metric *metrics_find(const GArray *metrics, const char *name, const char *scope);

void metric_save(Database *database, const Metric *metric);
void metric_save_in_phase(Database *database, const Metric *metric, const char *phase);
/* Appends the run's metrics, in the order saved, to an array of Metric. */
void metrics_load(Database *database, GArray *metrics, GStringChunk *texts);
/* The same for each phase. `by_phase` leads from its name to its array. */
void metrics_load_of_phases(Database *database, GHashTable *by_phase, GStringChunk *texts);
