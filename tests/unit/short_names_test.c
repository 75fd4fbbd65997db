#include "base/short_names.h"

#include <string.h>

static void test_what_says_least_goes_first(void) {
    static const struct {
        const char *name;
        guint letters;
        const char *shown;
    } cases[] = {
        {"/system/bin/logd/logd.writer", 40, "/system/bin/logd/logd.writer"},
        {"/system/bin/logd/logd.writer", 20, "logd/logd.writer"},
        {"/vendor/bin/hw/android.hardware.sensors@2.1-service.multihal", 36,
         "…sensors@2.1-service.multihal"},
        {"com.example.racing/.example.racing", 20, "com.example.racing"},
        {"com.example.game/com.example.game.MainActivity", 30, "com.example.game/MainActivity"},
        {"com.google.android.gms.persistent/binder:1_2", 30, "…gms.persistent/binder:1_2"},
        {"launch 1 of androidx.benchmark.macro.target, warm", 32,
         "launch 1 of …macro.target, warm"},
        {"void art::gc::Copying::Process<true, false>(art::mirror::Object*, int)", 26,
         "…Copying::Process<…>(…)"},
        {"王者荣耀王者荣耀王者荣耀", 9, "王者荣耀…王者荣耀"},
        {"a::b(unclosed, and long", 9, "a::b…long"},
        {"", 0, ""},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *shown = short_name(cases[i].name, cases[i].letters);
        g_assert_cmpstr(shown, ==, cases[i].shown);
    }
}

static void test_names_still_differ(void) {
    static const char *const groups[][4] = {
        {"gs_memlat_devfreq:devfreq_mif_cpu0_memlat_on_the_bus@17000010",
         "gs_memlat_devfreq:devfreq_mif_cpu1_memlat_on_the_bus@17000010"},
        {"com.first.studio.racing.game", "com.second.studio.racing.game"},
        {"engine::Mesh::Draw(const Camera&, int)", "engine::Mesh::Draw(const Light&, int)"},
        {"A rather long name of a timer, number 1", "A rather long name of a timer, number 2", "A"},
    };
    for (guint letters = 12; letters < 70; letters++)
        for (guint i = 0; i < G_N_ELEMENTS(groups); i++) {
            g_autoptr(GPtrArray) names = g_ptr_array_new();
            for (guint j = 0; groups[i][j]; j++)
                g_ptr_array_add(names, (gpointer)groups[i][j]);
            g_autoptr(GPtrArray) shown = short_names(names, letters);
            g_assert_cmpstr(shown->pdata[0], !=, shown->pdata[1]);
            for (guint j = 0; j < shown->len; j++)
                g_assert_cmpint(g_utf8_strlen(shown->pdata[j], -1), <=, letters);
        }
}

static void test_any_text_fits(void) {
    static const char *const parts[] = {"/", "bin/", "a", "bc", ".",  "::", "(",
                                        ")", "<",    ">", " ",  "王", "…",  "void "};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) name = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, 40); i > 0; i--)
            g_string_append(name, parts[g_rand_int_range(random, 0, G_N_ELEMENTS(parts))]);
        g_autofree char *shown = short_name(name->str, 12);
        g_assert_true(g_utf8_validate(shown, -1, NULL));
        g_assert_cmpint(g_utf8_strlen(shown, -1), <=, 12);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/short_names/order", test_what_says_least_goes_first);
    g_test_add_func("/short_names/differ", test_names_still_differ);
    g_test_add_func("/short_names/any", test_any_text_fits);
    return g_test_run();
}
