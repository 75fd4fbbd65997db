/* Files in memory, for a library that writes to what it reads. No write reaches the file. */
#pragma once

#include "base/scratch.h"

/* The file need not be writable. */
GMappedFile *file_map_copy(const char *path, GError **error);
/* The result can outlast `scratch`. */
GMappedFile *scratch_map(Scratch *scratch, GError **error);
