#include "base/file_map.h"

#include "base/error.h"
#include "base/files.h"

GMappedFile *file_map_copy(const char *path, GError **error) {
    FILE *file = file_open(path, "r");
    if (!file) {
        fail_errno(error, "open", path);
        return NULL;
    }
    GMappedFile *mapped = g_mapped_file_new_from_fd(fileno(file), TRUE, error);
    fclose(file);
    return mapped;
}

GMappedFile *scratch_map(Scratch *scratch, GError **error) {
    return scratch_check(scratch, error)
               ? g_mapped_file_new_from_fd(scratch_descriptor(scratch), TRUE, error)
               : NULL;
}
