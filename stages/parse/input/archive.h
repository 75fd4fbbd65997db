/* What libarchive reads: xz, and the members of a zip or tar. Each borrows `inner`. */
#pragma once

#include "stages/parse/input/input.h"

Input *input_unxz(Input *inner);

typedef struct Archive Archive;

/* NULL when `inner` starts with neither a zip nor a tar. What it unpacks is added to `*unpacked`,
 * which is held to the limit of expansion against how much of `file` has been read. */
Archive *archive_open(Input *inner, const Input *file, gint64 *unpacked);
void archive_close(Archive *archive);

/* The next plain file, which the caller frees, or NULL. Both last until the next call. */
Input *archive_next(Archive *archive, const char **name);
/* After the last: why the members ended early, or NULL. */
const char *archive_damage(const Archive *archive);
