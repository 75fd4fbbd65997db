#include "base/scratch.h"

#include <errno.h>
#include <unistd.h>

#include "base/error.h"
#include "base/temporary.h"

struct Scratch {
    char *folder;
    GMutex lock; /* of the next two, while they change */
    int fd;
    gint64 size;
    int failure; /* an errno; atomic */
};

Scratch *scratch_new(const char *folder) {
    Scratch *scratch = g_new0(Scratch, 1);
    scratch->folder = g_strdup(folder);
    scratch->fd = -1;
    g_mutex_init(&scratch->lock);
    return scratch;
}

void scratch_free(Scratch *scratch) {
    if (!scratch)
        return;
    if (scratch->fd >= 0)
        close(scratch->fd);
    g_mutex_clear(&scratch->lock);
    g_free(scratch->folder);
    g_free(scratch);
}

static void remember_failure(Scratch *scratch, int code) {
    g_atomic_int_compare_and_exchange(&scratch->failure, 0, code);
}

static void create_file(Scratch *scratch) {
    g_autofree char *path = NULL;
    scratch->fd = temporary_create(scratch->folder, 0600, &path);
    if (scratch->fd < 0 || unlink(path) != 0)
        remember_failure(scratch, errno);
}

void scratch_write(Scratch *scratch, gint64 offset, const void *bytes, size_t size) {
    if (g_atomic_int_get(&scratch->failure))
        return;
    ssize_t written = pwrite(scratch->fd, bytes, size, offset);
    if (written != (ssize_t)size)
        remember_failure(scratch, written < 0 ? errno : ENOSPC);
}

gint64 scratch_reserve(Scratch *scratch, size_t size) {
    g_mutex_lock(&scratch->lock);
    if (scratch->fd < 0 && !g_atomic_int_get(&scratch->failure))
        create_file(scratch);
    gint64 offset = scratch->size;
    scratch->size += (gint64)size;
    g_mutex_unlock(&scratch->lock);
    return offset;
}

gint64 scratch_append(Scratch *scratch, const void *bytes, size_t size) {
    gint64 offset = scratch_reserve(scratch, size);
    scratch_write(scratch, offset, bytes, size);
    return offset;
}

gboolean scratch_read(Scratch *scratch, gint64 offset, void *bytes, size_t size) {
    if (g_atomic_int_get(&scratch->failure))
        return FALSE;
    ssize_t got = pread(scratch->fd, bytes, size, offset);
    if (got != (ssize_t)size)
        remember_failure(scratch, got < 0 ? errno : EIO);
    return got == (ssize_t)size;
}

gboolean scratch_check(Scratch *scratch, GError **error) {
    errno = g_atomic_int_get(&scratch->failure);
    return !errno || fail_errno(error, "use a temporary file in", scratch->folder);
}

int scratch_descriptor(const Scratch *scratch) {
    return scratch->fd;
}
