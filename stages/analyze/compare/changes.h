/* The change in every metric, with its verdict. */
#pragma once

#include "stages/analyze/compare/side.h"

/* An array of Change that borrows from the sides: what moved comes first, key numbers ahead. */
GArray *changes_find(const Side *sides);

/* An amount in the metric's unit, as a percentage of its median before. */
double change_percent(const Change *change, double amount);
/* Whether a report shows it among the key numbers. */
static inline gboolean change_is_prominent(const Change *change) {
    return change->is_key || change->metric->overall;
}
