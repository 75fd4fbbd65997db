/* The guards around the process that decodes trace.dat. */
#include "stages/parse/input/child_output.h"

#include <sys/wait.h>

static void assert_stopped(const char *script, int max_silence_ms, const char *message) {
    const char *const arguments[] = {"/bin/sh", "-c", script, NULL};
    Input *output = child_output_open(&(ChildJob){arguments, NULL, 1000, max_silence_ms}, NULL);
    g_assert_false(input_skip(output, G_MAXUINT64));
    g_assert_cmpstr(input_failure(output)->message, ==, message);
    input_free(output);
    g_assert_cmpint(waitpid(-1, NULL, WNOHANG), ==, -1);
}

static void test_hang(void) {
    assert_stopped("exec sleep 600", 50, "it made no progress for 0.05 s");
}

static void test_runaway_output(void) {
    assert_stopped("exec cat /dev/zero", 60000,
                   "the data expands past the limit of 256 MiB plus 300 times its size");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/child_output/hang", test_hang);
    g_test_add_func("/child_output/runaway_output", test_runaway_output);
    return g_test_run();
}
