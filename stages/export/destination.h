/* Where an export goes: a file that appears whole or not at all, or "-" for standard output. */
#pragma once

#include "base/output_file.h"

typedef struct {
    OutputFile *file; /* NULL for standard output, a device or a pipe */
    FILE *stream;
} Destination;

Destination *destination_open(const char *path, GError **error);
gboolean destination_commit(Destination *destination, GError **error);
void destination_free(Destination *destination);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Destination, destination_free)
