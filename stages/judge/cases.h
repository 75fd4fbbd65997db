/* From the config's rules to a check for each rule, series and scope. */
#pragma once

#include "stages/judge/context.h"

typedef struct {
    const Candidate *candidate;
    Rule rule;
    Subject *subject; /* NULL when the judged build has none that the rule names */
    Check *check;
    gboolean newly_failed;
} Case;

/* Case. Adds the checks rule by rule, and lists them series by series: a long series is then
 * walked while it is in the CPU's cache. */
GArray *cases_list(Judge *judge, const GArray *rules, CheckKind kind);
