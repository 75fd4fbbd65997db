#include "stages/parse/input/child_output.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "stages/parse/input/layers.h"

typedef struct {
    GPid pid;
    int output;
    int max_silence_ms;
    gint64 file_size;
    gint64 printed;
} Child;

static gssize read_child(gpointer state, char *buffer, size_t size, GError **error) {
    Child *child = state;
    struct pollfd output = {child->output, POLLIN};
    if (TEMP_FAILURE_RETRY(poll(&output, 1, child->max_silence_ms)) == 0) {
        g_set_error(error, SPPIPE_ERROR, ERROR_CORRUPT, "it made no progress for %g s",
                    child->max_silence_ms / 1000.0);
        return -1;
    }
    gssize got = TEMP_FAILURE_RETRY(read(child->output, buffer, size));
    if (got < 0) {
        fail_errno(error, "read", "its output");
        return -1;
    }
    child->printed += got;
    return check_expansion(child->file_size, child->printed, error) ? got : -1;
}

static void child_free(gpointer state) {
    Child *child = state;
    kill(child->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
    close(child->output);
    g_free(child);
}

Input *child_output_open(const ChildJob *job, GError **error) {
    Child child = {.max_silence_ms = job->max_silence_ms, .file_size = job->file_size};
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, job->arguments, NULL,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL | G_SPAWN_CLOEXEC_PIPES, NULL,
            NULL, job->file, -1, -1, NULL, NULL, 0, &child.pid, NULL, &child.output, NULL, error))
        return NULL;
    return input_new(read_child, g_memdup2(&child, sizeof child), child_free);
}
