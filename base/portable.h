/* The portable archive, in which the program runs on libraries and data of its own. Its
 * bin/sppipe has lib/loader/sppipe, glibc's loader, start lib/program. No variable of the
 * environment stays changed, so other programs that sppipe starts get none of this. */
#pragma once

#include <glib.h>

/* Returns whether the program runs from the archive, and if so points the C library at the
 * archive's locale and converters. Call it before any other thread starts. */
gboolean portable_prepare(void);

/* A path in the archive, which lasts. NULL when the program does not run from one. */
const char *portable_path(const char *inside);

/* The file of certificate authorities: the machine's, or failing that the archive's. NULL outside
 * an archive, as the machine's own libraries know where it is. */
const char *portable_authorities(void);
