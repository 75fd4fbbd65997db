/* The regression method on seeded noise. --verbose prints the figures of docs/verdicts.md. */
#include "stages/judge/regression.h"

#include <math.h>

#include "stages/judge/student.h"

enum { METRICS = 8, BUILDS = 20, NIGHTS = 2000, PAST = 30 };

static const Rule rule = {.min_change = {0.03, TRUE}, .max_drift = {0.1, TRUE}};

static double gaussian(GRand *random) {
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return radius * cos(2 * M_PI * g_rand_double(random));
}

static void fill(Sample *samples, guint count, double level, double noise, GRand *random) {
    for (guint i = 0; i < count; i++)
        samples[i] = (Sample){level + 100 * noise * gaussian(random)};
}

static Verdict verdict_of(Method *method, Sample *samples, guint count) {
    return regression_judge(method, &rule, BETTER_LOWER, samples, count).verdict;
}

typedef struct {
    double false_alarms; /* shares of the nights */
    double first_night;
    double third_night;
} Rates;

/* Each night has a past of its own, so an earlier false alarm that is still red counts too. */
static Rates simulate(double noise) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Method method = regression_method(BUILDS, METRICS);
    Rates rates = {0};
    Sample samples[PAST + 3];
    for (int night = 0; night < NIGHTS; night++) {
        gboolean alarm = FALSE;
        for (int metric = 0; metric < METRICS; metric++) {
            fill(samples, PAST + 1, 100, noise, random);
            alarm |= verdict_of(&method, samples, PAST + 1) == VERDICT_FAIL;
        }
        rates.false_alarms += (double)alarm / NIGHTS;
        fill(samples + PAST, 3, 110, noise, random);
        gboolean caught = verdict_of(&method, samples, PAST + 1) == VERDICT_FAIL;
        rates.first_night += (double)caught / NIGHTS;
        for (guint count = PAST + 2; !caught && count <= PAST + 3; count++)
            caught = verdict_of(&method, samples, count) == VERDICT_FAIL;
        rates.third_night += (double)caught / NIGHTS;
    }
    g_test_message("noise %.0f%%: false alarms %.1f%%, first night %.1f%%, by the third %.1f%%",
                   100 * noise, 100 * rates.false_alarms, 100 * rates.first_night,
                   100 * rates.third_night);
    return rates;
}

static void test_simulation(void) {
    Rates rates = simulate(0.02);
    g_assert_cmpfloat(rates.false_alarms, <=, 0.02);
    g_assert_cmpfloat(rates.first_night, >=, 0.8);
    g_assert_cmpfloat(rates.third_night, >=, 0.99);
    if (g_test_thorough()) {
        g_assert_cmpfloat(simulate(0.01).false_alarms, <=, 0.02);
        g_assert_cmpfloat(simulate(0.03).false_alarms, <=, 0.02);
    }
}

/* A letter for each night's verdict after twenty quiet builds: fail (F on its first night),
 * improved or pass. */
static void assert_nights(const double *values, const char *expected) {
    Method method = regression_method(BUILDS, METRICS);
    Sample samples[2 * BUILDS];
    for (guint i = 0; i < BUILDS; i++)
        samples[i] = (Sample){i % 2 ? 98 : 102};
    g_autoptr(GString) seen = g_string_new(NULL);
    for (guint i = 0; expected[i]; i++) {
        samples[BUILDS + i] = (Sample){values[i]};
        Finding finding = regression_judge(&method, &rule, BETTER_LOWER, samples, BUILDS + i + 1);
        g_string_append_c(seen, finding.is_new ? 'F' : *verdict_name(finding.verdict));
    }
    g_assert_cmpstr(seen->str, ==, expected);
}

static void test_a_small_step_fails_once_it_has_lasted(void) {
    assert_nights((const double[]){105, 105, 105, 105, 105, 100}, "ppFffp");
}

static void test_a_fix_passes_on_a_noisy_night(void) {
    assert_nights((const double[]){150, 150, 104}, "Ffp");
}

static void test_a_freak_gain_hides_no_regression(void) {
    assert_nights((const double[]){20, 100, 112}, "ipF");
}

static void test_a_lasting_gain_is_the_new_level(void) {
    assert_nights((const double[]){70, 70, 70, 71, 100}, "iiipF");
}

/* From printed tables of the t distribution. */
static void test_student(void) {
    g_assert_cmpfloat_with_epsilon(student_critical(0.025, 1), 12.706, 1e-3);
    g_assert_cmpfloat_with_epsilon(student_critical(0.001, 4), 7.173, 1e-3);
    g_assert_cmpfloat_with_epsilon(student_critical(0.001, 19), 3.579, 1e-3);
    g_assert_cmpfloat_with_epsilon(student_critical(0.0005, 120), 3.373, 1e-3);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/regression/student", test_student);
    g_test_add_func("/regression/simulation", test_simulation);
    g_test_add_func("/regression/small-step", test_a_small_step_fails_once_it_has_lasted);
    g_test_add_func("/regression/fix", test_a_fix_passes_on_a_noisy_night);
    g_test_add_func("/regression/freak-gain", test_a_freak_gain_hides_no_regression);
    g_test_add_func("/regression/lasting-gain", test_a_lasting_gain_is_the_new_level);
    return g_test_run();
}
