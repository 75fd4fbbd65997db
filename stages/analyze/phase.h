/* Some time of a run that is measured by itself: one interval, or several that add up. It owns
 * whatever depends on that time, so one parse serves any number of phases. */
#pragma once

#include "stages/analyze/cache.h"
#include "stages/analyze/module.h"
#include "stages/analyze/trim.h"

typedef struct {
    const char *name; /* in the config's `phases`; NULL for the run's own trim */
    Trim trim;
    Cache *cache;    /* its spans, and what modules worked out over them */
    GArray *metrics; /* Metric, in the order given */

    GStringChunk *texts;
    GHashTable *owners; /* a metric's name -> the Module that first gave it */
    GHashTable *given;  /* the name and scope of each metric */
} Phase;

/* The trim's texts must outlive it. */
Phase *phase_new(Trim trim);
Phase *phase_new_named(const NamedTrim *named);
void phase_free(Phase *phase);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Phase, phase_free)

/* Copies the metric. FALSE when the phase has it already, or has its name from another module. */
gboolean phase_add_metric(Phase *phase, const Module *module, Metric metric);
/* Whether any module has given a metric yet. */
gboolean phase_has_data(const Phase *phase);
