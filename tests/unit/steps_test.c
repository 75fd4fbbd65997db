#include "stages/analyze/time/steps.h"
#include "stages/store/model/intake.h"

typedef struct {
    Store *store;
    Source *source;
} Fixture;

static void set_up(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
    fixture->store = store_new(g_get_tmp_dir(), NULL);
    fixture->source = store_add_source(fixture->store, "test");
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
    store_free(fixture->store);
}

static void close_input(Fixture *fixture) {
    store_keep_source(fixture->store, fixture->source);
    g_assert_true(store_close_input(fixture->store, NULL));
}

/* Takes pairs of a start and an end. */
#define PARTS(...)                                                                                 \
    parts_of((const gint64[]){__VA_ARGS__}, G_N_ELEMENTS(((gint64[]){__VA_ARGS__})) / 2)

static GArray *parts_of(const gint64 *edges_ns, guint count) {
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Interval)), edges_ns, count);
}

/* `expected` is as "0-10:? 10-20:5". */
static void assert_steps(Steps steps, const char *expected) {
    g_autoptr(GString) found = g_string_new(NULL);
    while (steps_next(&steps)) {
        g_string_append_printf(found, " %d-%d:", (int)steps.time.start_ns, (int)steps.time.end_ns);
        if (isnan(steps.value))
            g_string_append_c(found, '?');
        else
            g_string_append_printf(found, "%g", steps.value);
    }
    steps_clear(&steps);
    g_assert_cmpstr(g_strchug(found->str), ==, expected);
}

static Track *cpu_track(Fixture *fixture, TrackKind kind) {
    return source_cpu_track(fixture->source, kind, 0);
}

static void test_holding(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
    Track *track = source_named_track(fixture->source, TRACK_COUNTER, TEXT("a"));
    track_add(track, 20, 2);
    track_add(track, 10, 1);
    track_add(track, 20, 3);
    track_add(track, 30, NAN);
    track_add(track, 40, 4);
    close_input(fixture);
    g_autoptr(GArray) all = PARTS(0, 50);
    assert_steps(steps_of_track(&(Span){.parts = all}, track),
                 "0-10:? 10-20:1 20-30:3 30-40:? 40-50:4");
    g_autoptr(GArray) apart = PARTS(12, 15, 15, 20, 25, 26, 45, 60);
    assert_steps(steps_of_track(&(Span){.parts = apart}, track), "12-15:1 15-20:1 25-26:3 45-60:4");
    assert_steps(steps_of_track(&(Span){.parts = g_array_set_size(all, 0)}, track), "");
}

static void test_polls_fill_in(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
    track_add(cpu_track(fixture, TRACK_CPU_FREQ_POLL), 5, 100);
    track_add(cpu_track(fixture, TRACK_CPU_FREQ_POLL), 25, 200);
    track_add(cpu_track(fixture, TRACK_CPU_FREQ), 20, 300);
    close_input(fixture);
    g_autoptr(GArray) parts = PARTS(0, 30);
    const Span span = {.parts = parts};
    assert_steps(steps_of_frequency(&span, fixture->source, 0, FALSE), "0-5:? 5-20:100 20-30:300");
    assert_steps(steps_of_frequency(&span, fixture->source, 0, TRUE), "0-5:? 5-25:100 25-30:200");
    assert_steps(steps_of_frequency(&span, fixture->source, 1, FALSE), "0-30:?");
}

static void test_lost_events(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
    CpuTimeline *timeline = source_cpu(fixture->source, 0);
    const Task *task = source_task(fixture->source, 7);
    cpu_timeline_switch(timeline, 10, task, 120, END_STATE_NONE);
    cpu_timeline_lose(timeline, (Interval){15, 25});
    cpu_timeline_switch(timeline, 30, NULL, 120, END_STATE_NONE);
    fixture->source->scheduling = (Interval){0, 40};
    fixture->source->cpu_count = 1;
    track_add(cpu_track(fixture, TRACK_CPU_IDLE), 0, 1);
    track_add(cpu_track(fixture, TRACK_CPU_IDLE), 10, CPU_ACTIVE);
    close_input(fixture);
    g_autoptr(GArray) parts = PARTS(0, 40);
    const Span span = {.parts = parts};
    assert_steps(steps_of_switches(&span, fixture->source, 0, READ_LOAD),
                 "0-10:0 10-15:100 15-30:? 30-40:0");
    assert_steps(steps_of_idle(&span, fixture->source, 0, READ_IDLE_SHARE),
                 "0-10:100 10-15:0 15-30:? 30-40:0");
}

/* Parts far apart in a long spool, walked beside a second value. Each value is its own time. */
static void test_together(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
    enum { LENGTH_NS = 60 * SPOOL_CHUNK_RECORDS, SEED = 1 };
    const gint64 periods_ns[] = {3, 7};
    Track *tracks[] = {cpu_track(fixture, TRACK_CPU_FREQ), cpu_track(fixture, TRACK_CPU_FREQ_MAX)};
    for (int i = 0; i < 2; i++)
        for (gint64 ts_ns = 0; ts_ns < LENGTH_NS; ts_ns += periods_ns[i])
            track_add(tracks[i], ts_ns, (double)ts_ns);
    close_input(fixture);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Interval));
    gint64 left_ns = 0;
    for (gint64 ts_ns = 0; (ts_ns += g_rand_int_range(random, 50, 9000)) < LENGTH_NS - 50;) {
        Interval part = {ts_ns, ts_ns + g_rand_int_range(random, 1, 50)};
        g_array_append_val(parts, part);
        left_ns += interval_length(part);
    }
    const Span span = {.parts = parts};
    g_auto(Steps) first = steps_of_track(&span, tracks[0]);
    g_auto(Steps) second = steps_of_track(&span, tracks[1]);
    for (Interval both = INTERVAL_NONE; steps_next_together(&first, &second, &both);) {
        gint64 last_ns = both.end_ns - 1;
        g_assert_cmpint((gint64)first.value, ==, both.start_ns - both.start_ns % periods_ns[0]);
        g_assert_cmpint((gint64)second.value, ==, last_ns - last_ns % periods_ns[1]);
        left_ns -= interval_length(both);
    }
    g_assert_cmpint(left_ns, ==, 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add("/steps/holding", Fixture, NULL, set_up, test_holding, tear_down);
    g_test_add("/steps/polls_fill_in", Fixture, NULL, set_up, test_polls_fill_in, tear_down);
    g_test_add("/steps/lost_events", Fixture, NULL, set_up, test_lost_events, tear_down);
    g_test_add("/steps/together", Fixture, NULL, set_up, test_together, tear_down);
    return g_test_run();
}
