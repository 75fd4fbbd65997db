/* Which checks are one finding, and what its sentence may claim. */
#include <math.h>

#include "stages/report/job/findings.h"
#include "stages/report/text/prose.h"

typedef struct {
    Verdicts *verdicts;
    Check *check; /* the newest */
} Night;

static void set_up(Night *night, G_GNUC_UNUSED gconstpointer data) {
    night->verdicts = verdicts_new();
}

static void tear_down(Night *night, G_GNUC_UNUSED gconstpointer data) {
    verdicts_free(night->verdicts);
}

/* `series` is "device/scenario". It fails since b9 unless the two values are equal. */
static Check *watch(Night *night, const char *series, const char *metric, const char *unit,
                    double baseline, double value) {
    Check *check = night->check = verdicts_add_check(night->verdicts, CHECK_REGRESSION);
    g_auto(GStrv) parts = g_strsplit(series, "/", 2);
    const KeyValue labels[] = {{"device", verdicts_keep(night->verdicts, parts[0])},
                               {"scenario", verdicts_keep(night->verdicts, parts[1])}};
    g_array_append_vals(check->labels, labels, 2);
    check->verdict = value == baseline ? VERDICT_PASS : VERDICT_FAIL;
    check->series = series;
    check->metric = metric;
    check->unit = unit;
    check->baseline = baseline;
    check->value = value;
    check->build = check->since = "b9";
    check->last_good = "b8";
    return check;
}

static Check *slow(Night *night, const char *series, double value) {
    return watch(night, series, "frames.p95", "ms", 20, value);
}

static Cause *cause(Night *night, const char *metric, const char *scope, const char *unit,
                    double baseline, double value) {
    GArray *causes = night->check->causes;
    g_array_append_vals(causes, &(Cause){metric, scope, unit, value, baseline, "", "", ""}, 1);
    return &g_array_index(causes, Cause, causes->len - 1);
}

static void busier(Night *night, const char *thread) {
    cause(night, "thread_load.time", thread, "ms", 1000, 1200);
}

/* The sentences, a line each. Then it starts another night. */
static void assert_told(Night *night, const char *expected) {
    verdicts_sort(night->verdicts);
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    JobResult job = {"game", "out", JOB_FAIL, runs, NULL, night->verdicts};
    Findings *findings = findings_new(&job);
    g_autoptr(GString) told = g_string_new(NULL);
    for (guint i = 0; i < findings->stories->len; i++) {
        g_autofree char *plain = prose_plain(((Story *)findings->stories->pdata[i])->sentence);
        g_string_append_printf(told, "%s%s", i ? "\n" : "", plain);
    }
    g_assert_cmpstr(told->str, ==, expected);
    findings_free(findings);
    verdicts_free(night->verdicts);
    night->verdicts = verdicts_new();
}

static void test_reach(Night *night, G_GNUC_UNUSED gconstpointer data) {
    slow(night, "a/battle", 26);
    slow(night, "b/battle", 28)->since = "b10";
    slow(night, "c/battle", 20);
    assert_told(night, "Battle is 30 to 40% slower at p95 on a and b since b9 or b10.");

    slow(night, "a/battle", 26);
    slow(night, "b/lobby", 26);
    assert_told(night,
                "Battle and lobby are 30% slower at p95 on at least one device each since b9.");

    slow(night, "a/battle", 28);
    Check *earlier = slow(night, "b/battle", 26);
    earlier->since = "b5";
    earlier->last_good = "b4";
    assert_told(night, "Battle is 40% slower at p95 on a since b9.\n"
                       "Battle is 30% slower at p95 on b since b5.");

    slow(night, "a/default", 26)->drifted = TRUE;
    assert_told(night, "Frames are 30% slower at p95 after a slow drift.");
}

static void test_a_cause_is_told_once(Night *night, G_GNUC_UNUSED gconstpointer data) {
    watch(night, "a/battle", "cpu_load.avg", "%", 40, 80);
    busier(night, "game/Render");
    watch(night, "a/battle", "power.avg", "mW", 2000, 2200);
    cause(night, "power.subsystem", "CPU", "mW", 1000, 1200);
    busier(night, "game/Render");
    slow(night, "a/battle", 26);
    busier(night, "game/Render");
    slow(night, "b/battle", 24);
    busier(night, "game/Audio");
    assert_told(
        night,
        "Battle is 30% slower at p95 on a since b9: game/Render spends 200 ms more on a CPU.\n"
        "Battle is 20% slower at p95 on b since b9: game/Audio spends 200 ms more on a CPU.");
}

static void test_waits(Night *night, G_GNUC_UNUSED gconstpointer data) {
    Check *check = slow(night, "a/lobby", 26);
    check->baseline_frames = 100;
    check->frames = 80;
    cause(night, "wait.time", "game/Main for I/O in Load", "ms", 100, 400);
    assert_told(night, "Lobby is 30% slower at p95 since b9: game/Main waits 4 ms more a frame for "
                       "I/O in Load.");

    watch(night, "a/lobby", "cpu_load.avg", "%", 40, 50);
    cause(night, "wait.time", "game/Main for a CPU", "ms", NAN, 400);
    assert_told(night, "Mean CPU load is up 10 points in lobby since b9; meanwhile game/Main waits "
                       "400 ms more for a CPU.");
}

static void test_parts(Night *night, G_GNUC_UNUSED gconstpointer data) {
    watch(night, "a/city", "power.avg", "mW", 2000, 2400);
    cause(night, "power.subsystem", "GPU", "mW", 500, 880);
    assert_told(night, "Mean power is up 20% in city since b9: GPU draws 380 mW more.");

    watch(night, "a/city", "memory.rss", "KiB", 409600, 512000)->scope = "game";
    cause(night, "memory.anon", "other", "KiB", 0, 204800);
    cause(night, "memory.swap", "game", "KiB", 1024, 2048);
    cause(night, "memory.anon", "game", "KiB", 204800, 307200);
    assert_told(night, "Peak memory (RSS) of game is up 25% in city since b9: its peak anonymous "
                       "memory is up by 100 MiB.");

    watch(night, "a/cold", "startup.time", "ms", 400, 520)->scope = "game";
    cause(night, "startup.stage", "game/bind_application", "ms", 100, 215);
    assert_told(night, "Start-up time of game is up 30% in cold since b9: the stage “bind "
                       "application” takes 115 ms more.");
}

static void test_what_only_came_with_it(Night *night, G_GNUC_UNUSED gconstpointer data) {
    slow(night, "a/battle", 26);
    busier(night, "game/Render");
    cause(night, "ddr_freq.avg", "", "MHz", 1000, 970);
    cause(night, "cpu_freq.avg", "big", "MHz", 2000, 1500);
    cause(night, "frames.p95", "", "ms", 20, 30)->phase = "boss";
    assert_told(night,
                "Battle is 30% slower at p95 since b9: game/Render spends 200 ms more on a "
                "CPU; meanwhile mean CPU frequency of big is down 25%; it shows during boss.");

    Check *check = watch(night, "a/battle", "frames.fps", "fps", 60, 50);
    check->frames = check->baseline_frames = 1000;
    cause(night, "app_load.time", "logd", "ms", 100, 150);
    cause(night, "cpu_freq.capped", "big", "%", 0, 60);
    assert_told(night, "Frame rate is down 17% in battle since b9; meanwhile logd spends 0.05 ms "
                       "more a frame on a CPU, and big is throttled 60% of the time, up from 0%.");

    watch(night, "a/battle", "user.loads", "", 10, 15);
    cause(night, "label", "os", "", NAN, NAN)->label_to = "15";
    assert_told(night, "loads is up 50% in battle since b9; meanwhile the label os changed to 15.");

    watch(night, "a/battle", "frames.jank", "", 0, 3);
    cause(night, "thread_load.time", "game/Render", "ms", 1000, 800);
    assert_told(night, "Janks are up by 3 in battle since b9.");
}

static void test_budgets(Night *night, G_GNUC_UNUSED gconstpointer data) {
    Check *check = watch(night, "a/battle", "trace.duration", "s", NAN, 2.0004);
    check->kind = CHECK_BUDGET;
    check->max = 2;
    check->phase = "loading";
    check->last_good = "";
    assert_told(night, "Length of loading is 2.0004 s, over the budget of 2 s, in battle.");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add("/story/reach", Night, NULL, set_up, test_reach, tear_down);
    g_test_add("/story/once", Night, NULL, set_up, test_a_cause_is_told_once, tear_down);
    g_test_add("/story/waits", Night, NULL, set_up, test_waits, tear_down);
    g_test_add("/story/parts", Night, NULL, set_up, test_parts, tear_down);
    g_test_add("/story/meanwhile", Night, NULL, set_up, test_what_only_came_with_it, tear_down);
    g_test_add("/story/budgets", Night, NULL, set_up, test_budgets, tear_down);
    return g_test_run();
}
