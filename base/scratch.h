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

/* Blocks are whole multiples of this, and can be given back for another to take their place. That
 * costs the kernel a fraction of what a longer file would. */
enum { SCRATCH_UNIT_BYTES = 8 << 10 };
gint64 scratch_add_block(Scratch *scratch, const void *bytes, size_t size);
void scratch_drop_block(Scratch *scratch, gint64 offset, size_t size);

void scratch_write(Scratch *scratch, gint64 offset, const void *bytes, size_t size);
gboolean scratch_read(Scratch *scratch, gint64 offset, void *bytes, size_t size);
gboolean scratch_check(Scratch *scratch, GError **error);

/* Gives the file's space back, which takes a while. Only scratch_check() can follow. */
void scratch_close(Scratch *scratch);

/* For child.c. -1 before the first write. */
int scratch_descriptor(const Scratch *scratch);
