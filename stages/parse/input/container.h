/* Opens a file down to its contents: through gzip, zstd, xz, zip and tar, inside each other in any
 * order, and past a byte-order mark. */
#pragma once

#include "stages/parse/input/input.h"

typedef struct Container Container;

/* "-" is standard input. */
Container *container_open(const char *path, GError **error);
/* Takes `file`. */
Container *container_new(Input *file);
void container_free(Container *container);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Container, container_free)

/* The next member of an archive, or the one content of any other file; NULL after the last.
 * `member` is set to its path through the archives, or to NULL. Both belong to the container,
 * until the next call. */
Input *container_next(Container *container, const char **member);
/* Why an archive's members ended early, or NULL. */
const char *container_damage(const Container *container);
/* The compression around an archive is damaged. Its checksum comes last, and a tar has none of its
 * own, so this can be in any member. */
gboolean container_fails_checksum(const Container *container);
