/* What `watch: auto` stands for in one series. */
#pragma once

#include "stages/judge/context.h"

typedef struct {
    Rule rule;
    Subject *subject;
} AutoWatch;

/* AutoWatch, with the thresholds and the `where` of `rule`. */
GArray *auto_watches(Judge *judge, const Rule *rule, const Candidate *candidate);
