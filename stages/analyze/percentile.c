#include "stages/analyze/percentile.h"

#include <math.h>

double doubles_percentile(const GArray *sorted, int percent) {
    return sorted->len ? g_array_index(sorted, double, percentile_rank(sorted->len, percent) - 1)
                       : NAN;
}
