/* The numbers are those of include/linux/sched.h in each version. */
#include "stages/store/model/task_state.h"

static void test_numbers(void) {
    static const struct {
        const char *release;
        guint32 number;
        TaskState state;
    } cases[] = {
        {"5.10.107-android13", 0, TASK_RUNNABLE},
        {"5.10.107-android13", 1, TASK_SLEEPING},
        {"5.10.107-android13", 2, TASK_UNINTERRUPTIBLE},
        {"6.6", 4, TASK_STOPPED},
        {"6.6", 8, TASK_STOPPED},
        {"6.6", 16, TASK_DEAD},
        {"6.6", 32, TASK_DEAD},
        {"4.14.0", 64, TASK_PARKED},
        {"4.14.0", 128, TASK_IDLE},
        {"4.14.0", 256, TASK_PREEMPTED},
        {"4.14.0", 4096, TASK_STATE_UNKNOWN},
        {"4.13.9", 64, TASK_DEAD},
        {"4.9.270", 130, TASK_UNINTERRUPTIBLE},
        {"4.9.270", 256, TASK_WAKING},
        {"4.9.270", 512, TASK_PARKED},
        {"4.9.270", 1026, TASK_IDLE},
        {"4.8", 4096, TASK_PREEMPTED},
        {"4.4.88", 2048, TASK_PREEMPTED},
        {"3.18.31", 1024, TASK_PREEMPTED},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpint(
            task_state_from_number(cases[i].number, state_bits_of_kernel(cases[i].release, 0)), ==,
            cases[i].state);
}

static void test_unknown_kernel(void) {
    g_assert_cmpint(state_bits_of_kernel(NULL, 1 | 2 | 128 | 256), ==, STATE_BITS_FROM_4_14);
    g_assert_cmpint(state_bits_of_kernel("junk", 1 | 130 | 4096), ==, STATE_BITS_FROM_4_8);
    g_assert_cmpint(state_bits_of_kernel(NULL, 1 | 130 | 2048), ==, STATE_BITS_BEFORE_4_8);
    g_assert_cmpint(state_bits_of_kernel("5.4", 4096), ==, STATE_BITS_FROM_4_14);
}

static void test_letters(void) {
    static const char *const cases[][2] = {
        {"R", "runnable"},
        {"R+", "preempted"},
        {"S", "sleeping"},
        {"D", "uninterruptible"},
        {"D|K", "uninterruptible"},
        {"DK", "uninterruptible"},
        {"D|N", "idle"},
        {"I", "idle"},
        {"T", "stopped"},
        {"t", "stopped"},
        {"P", "parked"},
        {"W", "waking"},
        {"X", "dead"},
        {"x", "dead"},
        {"Z", "dead"},
        {"", NULL},
        {"?", NULL},
        {"SR", NULL},
        {"-1", NULL},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(task_state_name(task_state_from_letters(text_of(cases[i][0]))), ==,
                        cases[i][1]);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/task_state/numbers", test_numbers);
    g_test_add_func("/task_state/unknown_kernel", test_unknown_kernel);
    g_test_add_func("/task_state/letters", test_letters);
    return g_test_run();
}
