#include "stages/judge/noise.h"

#include <stdlib.h>

#include "base/order.h"

enum { FEWEST_NOISE_BUILDS = 41, NOISE_PERCENTILE = 80 };

double median_of(double *values, guint count) {
    qsort(values, count, sizeof *values, order_doubles);
    return values[(count - 1) / 2] / 2 + values[count / 2] / 2;
}

guint noise_builds(guint level_builds) {
    return MAX(level_builds, FEWEST_NOISE_BUILDS);
}

double noise_before(const BuildPoint *points, guint end, guint level_builds) {
    double jumps[MOST_BASELINE_BUILDS];
    guint count = 0;
    for (guint i = end - MIN(end, noise_builds(level_builds)) + 1; i < end; i++)
        if (!points[i].starts_level)
            jumps[count++] = fabs(points[i].value - points[i - 1].value);
    if (!count)
        return 0;
    qsort(jumps, count, sizeof *jumps, order_doubles);
    const double caution = 5; /* a short history has not shown all of its noise yet */
    return jumps[count * NOISE_PERCENTILE / 100] * (1 + caution / count);
}

double noise_factor(guint builds, Sensitivity sensitivity) {
    static const double factors[][3] = {
        [SENSITIVITY_NORMAL] = {1.75, 1.75, 1.0}, [SENSITIVITY_KEEN] = {1.75, 1.25, 0.75}};
    return factors[sensitivity][builds - 1];
}

double threshold_at(Threshold threshold, double level) {
    const double rounding = 1e-9;
    return threshold.amount * (threshold.relative ? fabs(level) : 1) + rounding * fabs(level);
}
