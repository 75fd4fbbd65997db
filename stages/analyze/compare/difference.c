#include "stages/analyze/compare/difference.h"

#include <math.h>

#include "base/order.h"
#include "stages/analyze/compare/student.h"

typedef struct {
    double count;
    double mean;
    double variance;
} Moments;

static Moments moments_of(const GArray *set, double least_deviation) {
    Moments moments = {.count = set->len};
    for (guint i = 0; i < set->len; i++)
        moments.mean += g_array_index(set, double, i) / moments.count;
    for (guint i = 0; i < set->len; i++)
        moments.variance += pow(g_array_index(set, double, i) - moments.mean, 2) / (set->len - 1);
    moments.variance = fmax(moments.variance, least_deviation * least_deviation);
    return moments;
}

/* The step of the last decimal that the values have: 1 for counts. Unrounded values get one that
 * is just above the error of arithmetic. */
static double resolution_of(const GArray *set) {
    static const double FINEST = 1e-9;
    double step = 1;
    double largest = 0;
    for (guint i = 0; i < set->len; i++) {
        double value = fabs(g_array_index(set, double, i));
        while (fabs(remainder(value, step)) > value * FINEST)
            step /= 10;
        largest = fmax(largest, value);
    }
    return fmax(step, largest * FINEST);
}

/* The more cautious of Student's and Welch's tests. Student's is exact when both sides are the same
 * thing, where Welch's calls too much if one side is small; Welch's allows for unequal noise. */
Difference difference_between(const GArray *before, const GArray *after) {
    /* Rounded values can agree by luck, and still flip between two neighbours. */
    double least_deviation = fmin(resolution_of(before), resolution_of(after)) / 2;
    Moments a = moments_of(before, least_deviation);
    Moments b = moments_of(after, least_deviation);
    double degrees = a.count + b.count - 2;
    double deviation = sqrt(((a.count - 1) * a.variance + (b.count - 1) * b.variance) / degrees);
    double error = deviation * sqrt(1 / a.count + 1 / b.count);
    double welch_variance = a.variance / a.count + b.variance / b.count;
    double share = a.variance / a.count / welch_variance;
    if (!isfinite(share) || !isfinite(error))
        return (Difference){.mean = NAN, .chance = 1};
    double welch_degrees = 1 / (pow(share, 2) / (a.count - 1) + pow(1 - share, 2) / (b.count - 1));
    double welch_error = sqrt(welch_variance);
    double mean = b.mean - a.mean;
    /* Two repeats can both be spikes, and so seem steady. */
    double caution = fmin(a.count, b.count) > 2 ? 1 : 2;
    return (Difference){
        .mean = mean,
        .chance = caution * fmax(student_tails(mean / error, degrees),
                                 student_tails(mean / welch_error, welch_degrees)),
        .deviation = deviation,
        .student = {error, degrees},
        .welch = {welch_error, welch_degrees},
    };
}

double difference_margin(const Difference *difference) {
    return fmax(student_critical(0.05, difference->student.degrees) * difference->student.error,
                student_critical(0.05, difference->welch.degrees) * difference->welch.error);
}

double difference_cutoff(GArray *chances, double risk) {
    g_array_sort(chances, order_doubles);
    guint real = 0;
    while (real < chances->len &&
           g_array_index(chances, double, real) * (chances->len - real) <= risk)
        real++;
    return real ? g_array_index(chances, double, real - 1) : -1;
}

RepeatPlanner repeat_planner_make(double risk) {
    static const double MISSED = 0.2;
    RepeatPlanner planner = {{0}};
    for (int repeats = 2; repeats <= MOST_PLANNED_REPEATS; repeats++)
        planner.errors[repeats] = student_critical(repeats > 2 ? risk : risk / 2, 2 * repeats - 2) +
                                  student_critical(2 * MISSED, 2 * repeats - 2);
    return planner;
}

double repeats_to_show(const RepeatPlanner *planner, double amount, double deviation) {
    double needed = NAN;
    for (int repeats = 2; amount > 0 && repeats <= MOST_PLANNED_REPEATS; repeats++) {
        needed = 2 * pow(planner->errors[repeats] * deviation / amount, 2);
        if (needed <= repeats)
            return repeats;
    }
    return ceil(needed);
}
