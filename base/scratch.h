/* A nameless temporary file that holds what does not fit in memory. It is created on first use.
 * Threads can write at once, each to its own places, and read what has been written. The first
 * failure is remembered. */
#pragma once

#include <glib.h>

typedef struct Scratch Scratch;

Scratch *scratch_new(const char *folder);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

/* Returns the offset at which the bytes went. */
gint64 scratch_append(Scratch *scratch, const void *bytes, size_t size);
/* The same, for bytes that scratch_write() will bring. */
gint64 scratch_reserve(Scratch *scratch, size_t size);
void scratch_write(Scratch *scratch, gint64 offset, const void *bytes, size_t size);
gboolean scratch_read(Scratch *scratch, gint64 offset, void *bytes, size_t size);
gboolean scratch_check(Scratch *scratch, GError **error);

/* For child.c. -1 before the first write. */
int scratch_descriptor(const Scratch *scratch);
