/* The rule for regressions, on made-up nights. --verbose prints the Gaussian figures. */
#include "stages/judge/regression.h"

#include <string.h>

enum { METRICS = 8, NIGHTS = 1000, PAST = 30, QUIET = 20, MOST_NIGHTS = 64 };

static const Rule defaults = {.min_change = {0.03, TRUE}, .max_drift = {0.1, TRUE}};
static const Watch at_once = {{10}, &defaults};
static const Watch confirming = {{10, .confirm = TRUE}, &defaults};

/* Gives the last night's finding. `nights` are values, each followed by any of a (accepted), p (a
 * pull request) and r (recorded again). They follow twenty builds that swing around `level`.
 * `expected` has a letter for each verdict: F on a failure's first night, D for drift. */
static Finding live(Watch watch, double level, double swing, const char *nights,
                    const char *expected) {
    BuildPoint points[MOST_NIGHTS];
    guint count = 0;
    for (; count < QUIET; count++)
        points[count] = (BuildPoint){count % 2 ? level - swing : level + swing};
    g_autoptr(GString) seen = g_string_new(NULL);
    g_auto(GStrv) words = g_strsplit(nights, " ", -1);
    Finding finding = {0};
    for (char **word = words; *word; word++) {
        points[count++] = (BuildPoint){g_ascii_strtod(*word, NULL), strchr(*word, 'a') != NULL,
                                       strchr(*word, 'p') != NULL, strchr(*word, 'r') != NULL};
        finding = regression_judge(&watch, points, count);
        g_string_append_c(seen, finding.drifted && finding.verdict == VERDICT_FAIL ? 'D'
                                : finding.is_new                                   ? 'F'
                                                 : *verdict_name(finding.verdict));
    }
    g_assert_cmpstr(seen->str, ==, expected);
    return finding;
}

/* Neighbours differ by 4, so the noise is 4 * (1 + 5 / 19), and the margins 8.8, 8.8 and 5.1. */
static Finding around_100(Watch watch, const char *nights, const char *expected) {
    return live(watch, 100, 2, nights, expected);
}

static void test_margin(void) {
    Finding finding = around_100(confirming, "108.8", "p");
    g_assert_cmpfloat(finding.baseline, ==, 100);
    g_assert_cmpfloat_with_epsilon(finding.detectable, 1.75 * 4 * (1 + 5.0 / 19), 1e-9);
    around_100(confirming, "108.9", "s");
    live(confirming, 100, 0, "103 100 103.1", "pps");
}

static void test_spike(void) {
    around_100(confirming, "150 100 150 100", "spsp");
    around_100(at_once, "150 100", "Fp");
}

static void test_step(void) {
    g_assert_cmpfloat(around_100(confirming, "120 120 120 120", "sFff").baseline, ==, 100);
    around_100(confirming, "150 150 104", "sFp");
    around_100(confirming, "106 106 106 106 100", "ppFfp");
}

static void test_keen(void) {
    Watch keen = confirming;
    keen.method.sensitivity = SENSITIVITY_KEEN;
    around_100(keen, "107 107", "pF");
    around_100(confirming, "107 107", "pp");
}

static void test_onset(void) {
    BuildPoint points[QUIET + 3];
    for (guint i = 0; i < QUIET; i++)
        points[i] = (BuildPoint){i % 2 ? 98 : 102};
    const double values[] = {107, 112, 112};
    for (guint i = 0; i < 3; i++)
        points[QUIET + i] = (BuildPoint){values[i]};
    g_assert_cmpuint(regression_judge(&confirming, points, QUIET + 3).members[0], ==, QUIET - 1);
    g_assert_true(points[QUIET].failed && !points[QUIET - 1].failed);
}

static const char *bear_out(G_GNUC_UNUSED gpointer data, guint index, const Finding *suspicion) {
    g_assert_cmpuint(suspicion->members[0], <, index);
    return index == QUIET ? "work rose" : NULL;
}

static void test_what_needs_no_second_night(void) {
    Watch watch = confirming;
    watch.evidence = bear_out;
    g_assert_cmpstr(around_100(watch, "120", "F").confirmation, ==, "work rose");
    around_100(watch, "120 120 100 120", "Ffps");
    around_100(confirming, "120r", "F");
    around_100(confirming, "120p", "F");
    around_100(confirming, "106 106 106p", "ppp");
}

static void test_accept(void) {
    g_assert_cmpfloat(around_100(confirming, "130 121 120 124a 121", "sFfpp").baseline, ==, 121);
    g_assert_cmpfloat(around_100(confirming, "120a 121", "pp").baseline, ==, 120);
    g_assert_cmpfloat(around_100(confirming, "120 120 150a 150", "sFpp").baseline, ==, 150);
    around_100(confirming, "120 120a 140 140", "spsF");
}

static void test_an_accepted_step_is_no_noise(void) {
    BuildPoint points[] = {{100}, {101}, {100}, {101}, {100}, {150, TRUE}, {170}};
    g_assert_cmpint(regression_judge(&at_once, points, 7).verdict, ==, VERDICT_FAIL);
}

static void test_gains(void) {
    around_100(at_once, "20 100 112", "ipF");
    around_100(at_once, "70 70 70 71 100", "iiipF");
    around_100(at_once, "90 90 90 100", "iiip");
}

static void test_directions(void) {
    Watch watch = confirming;
    watch.better = BETTER_HIGHER;
    around_100(watch, "120 80 80", "isF");
    watch.better = BETTER_NEITHER;
    around_100(watch, "80 80 100 120 120", "sFpsF");
    around_100(watch, "80 120", "ss");
    live(confirming, -100, 2, "-80 -80", "sF");
}

static void test_drift(void) {
    const Rule coarse = {.min_change = {0.09, TRUE}, .max_drift = {0.1, TRUE}};
    Watch watch = {{5, .confirm = TRUE}, &coarse};
    const char *creep = "102 104 106 108 110 112 114 116 118";
    g_assert_cmpfloat(live(watch, 100, 0, creep, "pppppppDD").baseline, ==, 100);
    live(watch, 100, 0, "102 104 106 108 110 112 114 116 118a 118", "pppppppDpp");
}

static void test_rare_events(void) {
    live(at_once, 0, 0, "1 0 1 1 0 2", "pppppF");
    live(at_once, 0, 0, "1 1 1", "ppF");
    live(at_once, 10, 0, "11", "F");
    Watch rate = at_once;
    rate.event_size = 42.9;
    live(rate, 0, 0, "42.9 0 85.8", "ppF");
    const Rule strict = {.min_change = {0.5}, .max_drift = {0.1, TRUE}};
    live((Watch){{10}, &strict}, 0, 0, "1", "F");
}

static double gaussian(GRand *random) {
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return radius * cos(2 * M_PI * g_rand_double(random));
}

static void fill(BuildPoint *points, guint count, double level, double noise, GRand *random) {
    for (guint i = 0; i < count; i++)
        points[i] = (BuildPoint){level + 100 * noise * gaussian(random)};
}

static gboolean fails(BuildPoint *points, guint count) {
    return regression_judge(&confirming, points, count).verdict == VERDICT_FAIL;
}

/* Each night has a past of its own, so an earlier false alarm that is still red counts too. */
static void test_gaussian_noise(void) {
    const double noise = 0.02;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    BuildPoint points[PAST + 3];
    guint alarms = 0;
    guint caught = 0;
    for (int night = 0; night < NIGHTS; night++) {
        gboolean alarm = FALSE;
        for (int metric = 0; metric < METRICS; metric++) {
            fill(points, PAST + 1, 100, noise, random);
            alarm |= fails(points, PAST + 1);
        }
        alarms += alarm;
        fill(points + PAST, 3, 110, noise, random);
        caught += fails(points, PAST + 2) || fails(points, PAST + 3);
    }
    g_test_message("of %d nights: %u false alarms, %u steps caught", NIGHTS, alarms, caught);
    g_assert_cmpuint(alarms, <=, NIGHTS / 100);
    g_assert_cmpuint(caught, >=, NIGHTS * 95 / 100);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/regression/margin", test_margin);
    g_test_add_func("/regression/spike", test_spike);
    g_test_add_func("/regression/step", test_step);
    g_test_add_func("/regression/keen", test_keen);
    g_test_add_func("/regression/onset", test_onset);
    g_test_add_func("/regression/no-second-night", test_what_needs_no_second_night);
    g_test_add_func("/regression/accept", test_accept);
    g_test_add_func("/regression/accepted-step", test_an_accepted_step_is_no_noise);
    g_test_add_func("/regression/gains", test_gains);
    g_test_add_func("/regression/directions", test_directions);
    g_test_add_func("/regression/drift", test_drift);
    g_test_add_func("/regression/rare-events", test_rare_events);
    g_test_add_func("/regression/gaussian-noise", test_gaussian_noise);
    return g_test_run();
}
