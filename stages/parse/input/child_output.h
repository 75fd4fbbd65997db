/* What a child process prints of a file, guarded against a child that hangs or never stops. */
#pragma once

#include "stages/parse/input/input.h"

#include "base/scratch.h"

typedef struct {
    const char *const *arguments;
    const Scratch *file; /* its standard input; can be NULL */
    gint64 file_size;    /* sets the limit on its output, as for compressed data */
    int max_silence_ms;
} ChildJob;

/* Starts the child. Past either limit the input fails. Freeing the input ends the child. */
Input *child_output_open(const ChildJob *job, GError **error);
