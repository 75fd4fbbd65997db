/* The SourceFacts that differ within a phase. They are kept in capture.db and in history.db, under
 * the same columns. */
#pragma once

#include "stages/store/results/source_facts.h"

#define PHASE_FACT_COLUMNS                                                                         \
    "phase, format, trim, marked, span, answered, app_lived, app_died, app_active"
#define PHASE_FACT_VALUES(own)                                                                     \
    (own)->phase, (own)->format, (own)->trim, (own)->marked, (own)->span, (own)->answered,         \
        (own)->app_lived, (own)->app_died, (own)->app_active

typedef struct {
    const char *phase;
    const char *format;
    const char *trim;
    gboolean marked;
    double span; /* NaN when the source has nothing of the phase */
    double answered;
    double app_lived;
    double app_died;
    double app_active;
} PhaseFacts;

/* From a row that starts with those columns. */
PhaseFacts phase_facts_at(Query *row, GStringChunk *texts);
/* The source's facts as they are within the phase. */
SourceFacts phase_facts_apply(const PhaseFacts *own, SourceFacts whole);

/* These two are for capture.db. `all` is an array of PhaseFacts. */
void phase_facts_save(Database *database, const PhaseFacts *facts);
void phase_facts_load(Database *database, GArray *all, GStringChunk *texts);
