/* Several phases of one Analysis against the same trims, each from a parse of its own. */
#include <math.h>

#include "stages/analyze/analyze.h"
#include "stages/parse/format.h"
#include "stages/store/model/intake.h"

enum { FRAMES = 300, FRAME_US = 20000, STAGE_FRAMES = 50 };

G_GNUC_PRINTF(5, 6)
static void add_event(GString *trace, int tid, int cpu, int ts_us, const char *format, ...) {
    g_string_append_printf(trace, "%s-%d (%d) [%03d] .... %d.%06d: ", tid ? "game" : "<idle>", tid,
                           tid, cpu, 10 + ts_us / 1000000, ts_us % 1000000);
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(trace, format, args);
    va_end(args);
    g_string_append_c(trace, '\n');
}

static void add_switch(GString *trace, int cpu, int ts_us, int from, int to) {
    add_event(trace, from, cpu, ts_us,
              "sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=S ==> next_comm=%s "
              "next_pid=%d next_prio=120",
              from ? "game" : "swapper", from, to ? "game" : "swapper", to);
}

/* A game that goes from Menu to Battle and back, with seeded work and clocks in each frame. */
static GString *synthetic_trace(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GString *trace = g_string_new("# tracer: nop\n");
    for (int frame = 0; frame < FRAMES; frame++) {
        int ts_us = frame * FRAME_US;
        int end_us = ts_us + g_rand_int_range(random, 1000, 15000);
        int cpu = frame % 2;
        int khz = 300000 * g_rand_int_range(random, 1, 5);
        add_event(trace, 0, cpu, ts_us, "cpu_idle: state=4294967295 cpu_id=%d", cpu);
        add_event(trace, 0, cpu, ts_us, "cpu_frequency: state=%d cpu_id=%d", khz, cpu);
        add_event(trace, 0, cpu, ts_us, "gpu_frequency: state=%d gpu_id=0", khz / 2);
        add_switch(trace, cpu, ts_us, 0, 100);
        if (frame % STAGE_FRAMES == 0)
            add_event(trace, 100, cpu, ts_us, "tracing_mark_write: B|100|%s",
                      frame / STAGE_FRAMES % 2 ? "Battle" : "Menu");
        add_event(trace, 100, cpu, ts_us, "tracing_mark_write: C|100|Enemies|%d", frame % 17);
        add_event(trace, 100, cpu, ts_us + 1, "tracing_mark_write: B|100|eglSwapBuffers");
        for (int ends = 1 + ((frame + 1) % STAGE_FRAMES == 0); ends > 0; ends--)
            add_event(trace, 100, cpu, end_us - ends, "tracing_mark_write: E|100");
        add_switch(trace, cpu, end_us, 100, 0);
        add_event(trace, 0, cpu, end_us, "cpu_idle: state=%d cpu_id=%d", frame % 3, cpu);
    }
    return trace;
}

static Store *parse_trace(void) {
    g_autoptr(GString) trace = synthetic_trace();
    const Format *format = format_identify((Text){trace->str, MIN(trace->len, PROBE_BYTES)});
    Store *store = store_new(g_get_tmp_dir(), NULL);
    store->times_events = TRUE;
    Source *source = store_add_source(store, format->name);
    g_autoptr(Input) input = input_from_memory(trace->str, trace->len);
    source_begin_file(source, "trace", format->name);
    g_assert_true(format->parse(input, source, &(ParseOptions){0}, NULL));
    source_end_file(source);
    if (format->finish)
        format->finish(source);
    store_keep_source(store, source);
    g_assert_true(store_close_input(store, NULL));
    return store;
}

static void assert_saved(Store *store, const GArray *metrics) {
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    g_autoptr(GArray) saved = g_array_new(FALSE, FALSE, sizeof(Metric));
    metrics_load(store->database, saved, texts);
    g_assert_cmpuint(metrics->len, ==, saved->len);
    for (guint i = 0; i < saved->len; i++) {
        const Metric *found = &g_array_index(metrics, Metric, i);
        const Metric *expected = &g_array_index(saved, Metric, i);
        g_assert_cmpstr(found->name, ==, expected->name);
        g_assert_cmpstr(found->scope, ==, expected->scope);
        g_assert_cmpstr(found->fingerprint, ==, expected->fingerprint);
        g_assert_cmpfloat(found->value, ==, expected->value);
        g_assert_cmpfloat(found->coverage, ==, expected->coverage);
    }
}

static void assert_equals_its_trim(const Phase *phase) {
    g_autoptr(Store) store = parse_trace();
    const AnalyzeOptions options = {.app = "game", .trim = phase->trim};
    g_autoptr(Analysis) analysis = analysis_new(store, &options);
    analysis_run(analysis);
    assert_saved(store, phase->metrics);
}

static double value_of(const Phase *phase, const char *name, const char *scope) {
    for (guint i = 0; i < phase->metrics->len; i++) {
        const Metric *metric = &g_array_index(phase->metrics, Metric, i);
        if (g_str_equal(metric->name, name) && g_str_equal(metric->scope, scope))
            return metric->value;
    }
    return NAN;
}

static void test_phases_equal_trims(void) {
    g_autoptr(Store) store = parse_trace();
    const AnalyzeOptions options = {.app = "game"};
    g_autoptr(Analysis) analysis = analysis_new(store, &options);
    g_autoptr(Phase) battle = phase_new((Trim){.marker = "Battle"});
    g_autoptr(Phase) menu = phase_new((Trim){.marker = "Menu"});
    g_autoptr(Phase) middle = phase_new((Trim){1234 * NS_PER_MS, 2 * NS_PER_S});
    g_autoptr(Phase) missing = phase_new((Trim){.marker = "Credits"});
    g_autoptr(Phase) whole = phase_new((Trim){0});
    analysis_measure(analysis, battle);
    analysis_run(analysis);
    Phase *later[] = {menu, middle, missing, whole};
    for (guint i = 0; i < G_N_ELEMENTS(later); i++)
        analysis_measure(analysis, later[i]);
    g_assert_true(store_check(store, NULL));

    assert_equals_its_trim(battle);
    assert_equals_its_trim(menu);
    assert_equals_its_trim(middle);
    assert_saved(store, whole->metrics);
    g_assert_cmpuint(missing->metrics->len, ==, 0);
    /* Each occurs three times, and those add up. */
    g_assert_cmpfloat(value_of(battle, "frames.count", ""), ==, FRAMES / 2.0);
    g_assert_cmpfloat_with_epsilon(value_of(battle, "app_load.time", "game") +
                                       value_of(menu, "app_load.time", "game"),
                                   value_of(whole, "app_load.time", "game"), 0.01);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/phase/equal_trims", test_phases_equal_trims);
    return g_test_run();
}
