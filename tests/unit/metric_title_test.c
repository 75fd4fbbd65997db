/* Metrics and values as people read them. */
#include "stages/store/results/metric_title.h"

#include <math.h>

#include "stages/analyze/module.h"

static void assert_text(char *made, const char *expected) {
    g_assert_cmpstr(made, ==, expected);
    g_free(made);
}

static void test_every_metric_has_a_title_of_its_own(void) {
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Module *const *module = all_modules; *module; module++) {
        for (const MetricInfo *info = (*module)->metrics; info && info->name; info++) {
            if (!metric_has_title(info->name))
                g_error("%s has no title in metric_title.c", info->name);
            char *title = metric_title(info->name, NULL);
            const char *owner = g_hash_table_lookup(owners, title);
            if (owner && !g_str_equal(title, "*"))
                g_assert_cmpstr(owner, ==, info->name);
            g_hash_table_insert(owners, title, (gpointer)info->name);
        }
    }
}

static void test_titles(void) {
    assert_text(metric_title("frames.p95", ""), "Frame time, p95");
    assert_text(metric_title("cpu_load.avg", "all"), "CPU load, mean");
    assert_text(metric_title("cpu_freq.residency", "big@1555000"),
                "Time at a CPU frequency: big at 1,555 MHz");
    assert_text(metric_title("cpu_idle.residency", "cpu0@C1"), "Time in an idle state: cpu0@C1");
    assert_text(metric_title("user.load_ms", "7"), "load_ms: 7");
    assert_text(metric_title("gone.metric", NULL), "gone.metric");
    assert_text(metric_config_name("cpu_freq.avg", "big"), "cpu_freq.avg[big]");
}

static void test_values(void) {
    assert_text(value_for_people(1555.2, "MHz"), "1,555 MHz");
    assert_text(value_for_people(-1234567, ""), "-1,234,567");
    assert_text(value_for_people(21.44, "ms"), "21.4 ms");
    assert_text(value_for_people(999.7, "ms"), "1,000 ms");
    assert_text(value_for_people(20, "%"), "20%");
    assert_text(value_for_people(-0.0, NULL), "0");
    assert_text(value_for_people(0.001234, "s"), "0.00123 s");
    assert_text(value_for_people(1.5e300, ""), "1.5e+300");
    assert_text(value_for_people(421888, "KiB"), "412 MiB");
    assert_text(value_for_people(3 << 19, "B"), "1.5 MiB");
    assert_text(value_for_people(NAN, "ms"), "");
    assert_text(value_beside(20.004, 20, "ms"), "20.004 ms");
    assert_text(value_beside(21.44, 20, "ms"), "21.4 ms");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/metric_title/every_metric", test_every_metric_has_a_title_of_its_own);
    g_test_add_func("/metric_title/titles", test_titles);
    g_test_add_func("/metric_title/values", test_values);
    return g_test_run();
}
