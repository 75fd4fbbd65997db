/* Where one event's weight went: by function, by library, by thread and by stack. */
#pragma once

#include "stages/analyze/time/span.h"
#include "stages/store/model/stacks.h"

typedef struct {
    const char *name;
    const char *library; /* of a function: the first that it was seen in; can be NULL */
    double self;
    double total; /* a sample counts once, however often its stack recurs. NaN: not known */
} Cost;

typedef struct {
    double known; /* the weight that the lists account for */
    /* Cost, the most self cost first. */
    GArray *functions;
    GArray *libraries;
    GArray *threads;
    double *by_stack; /* the weight of the samples with each StackId; NULL without stacks */
    Names *thread_names;
} Costs;

/* `span` is NULL to take every sample. */
Costs *costs_new(const Analysis *analysis, const Profile *profile, const Span *span, int event);
void costs_free(Costs *costs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Costs, costs_free)
