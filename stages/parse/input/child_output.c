#include "stages/parse/input/child_output.h"

#include "base/child.h"
#include "stages/parse/input/layers.h"

typedef struct {
    ChildProcess *child;
    int max_silence_ms;
    gint64 file_size;
    gint64 printed;
} ChildOutput;

static gssize read_output(gpointer state, char *buffer, size_t size, GError **error) {
    ChildOutput *output = state;
    gssize got = child_read(output->child, buffer, size, output->max_silence_ms, error);
    if (got < 0)
        return -1;
    output->printed += got;
    return check_expansion(output->file_size, output->printed, error) ? got : -1;
}

static void output_free(gpointer state) {
    child_free(((ChildOutput *)state)->child);
    g_free(state);
}

Input *child_output_open(const ChildJob *job, GError **error) {
    ChildOutput output = {child_start(job->arguments, job->file, error), job->max_silence_ms,
                          job->file_size};
    return output.child ? input_new(read_output, g_memdup2(&output, sizeof output), output_free)
                        : NULL;
}
