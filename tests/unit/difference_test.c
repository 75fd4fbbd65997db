#include "stages/analyze/compare/difference.h"

#include <math.h>

#include "stages/analyze/compare/student.h"

typedef double (*Noise)(GRand *random);

static double gaussian(GRand *random) {
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * M_PI * g_rand_double(random));
}

static double cauchy(GRand *random) {
    return tan(M_PI * (g_rand_double(random) - 0.5));
}

static double skewed(GRand *random) {
    return exp(gaussian(random));
}

static double spiky(GRand *random) {
    return gaussian(random) + (g_rand_double(random) < 0.1 ? 20 : 0);
}

static double coin(GRand *random) {
    return g_rand_boolean(random);
}

static GArray *draw(GRand *random, Noise noise, guint count, double level) {
    GArray *set = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < count; i++)
        g_array_append_vals(set, &(double){level + noise(random)}, 1);
    return set;
}

typedef struct {
    Noise noise;
    guint before;
    guint after;
    guint metrics;
    double shift; /* of the first metric */
} Experiment;

/* The share of experiments that call any metric changed. */
static double share_called(Experiment experiment, int trials) {
    g_autoptr(GRand) random = g_rand_new_with_seed(15);
    int called = 0;
    for (int trial = 0; trial < trials; trial++) {
        g_autoptr(GArray) chances = g_array_new(FALSE, FALSE, sizeof(double));
        for (guint i = 0; i < experiment.metrics; i++) {
            g_autoptr(GArray) before = draw(random, experiment.noise, experiment.before, 100);
            g_autoptr(GArray) after =
                draw(random, experiment.noise, experiment.after, 100 + (i ? 0 : experiment.shift));
            double chance = difference_between(before, after).chance;
            g_array_append_val(chances, chance);
        }
        called += difference_cutoff(chances, KEY_RISK) >= 0;
    }
    return (double)called / trials;
}

static void test_the_same_thing_is_seldom_called_changed(void) {
    static const Noise noises[] = {gaussian, cauchy, skewed, spiky, coin};
    static const guint sizes[][2] = {{2, 2}, {3, 3}, {5, 5}, {3, 10}};
    for (guint noise = 0; noise < G_N_ELEMENTS(noises); noise++) {
        for (guint size = 0; size < G_N_ELEMENTS(sizes); size++) {
            double share =
                share_called((Experiment){noises[noise], sizes[size][0], sizes[size][1], 12}, 1000);
            g_test_message("noise %u, %u against %u: %.3f", noise, sizes[size][0], sizes[size][1],
                           share);
            g_assert_cmpfloat(share, <=, 0.05);
        }
    }
}

static void test_the_planned_repeats_show_the_change(void) {
    RepeatPlanner planner = repeat_planner_make(KEY_RISK / 4);
    guint repeats = (guint)repeats_to_show(&planner, 1.5, 1);
    g_assert_cmpfloat(share_called((Experiment){gaussian, repeats, repeats, 4, 1.5}, 500), >, 0.75);
    g_assert_cmpfloat(share_called((Experiment){gaussian, repeats / 2, repeats / 2, 4, 1.5}, 500),
                      <, 0.6);
}

static void test_intervals_hold_the_truth(void) {
    enum { TRIALS = 2000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(15);
    int held = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autoptr(GArray) before = draw(random, gaussian, 5, 100);
        g_autoptr(GArray) after = draw(random, gaussian, 5, 103);
        Difference difference = difference_between(before, after);
        held += fabs(difference.mean - 3) <= difference_margin(&difference);
    }
    g_assert_cmpfloat_with_epsilon((double)held / TRIALS, 0.955, 0.015);
}

static void test_student_agrees_with_the_tables(void) {
    g_assert_cmpfloat_with_epsilon(student_critical(0.05, 1), 12.706, 0.001);
    g_assert_cmpfloat_with_epsilon(student_critical(0.05, 8), 2.306, 0.001);
    g_assert_cmpfloat_with_epsilon(student_critical(0.001, 5), 6.869, 0.001);
    g_assert_cmpfloat_with_epsilon(student_critical(0.05, 4.5), 2.659, 0.02);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/difference/false_calls", test_the_same_thing_is_seldom_called_changed);
    g_test_add_func("/difference/planned_repeats", test_the_planned_repeats_show_the_change);
    g_test_add_func("/difference/intervals", test_intervals_hold_the_truth);
    g_test_add_func("/difference/student", test_student_agrees_with_the_tables);
    return g_test_run();
}
