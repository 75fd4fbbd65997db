/* An input copied to the scratch file, for formats whose end explains their start. */
#pragma once

#include "base/scratch.h"
#include "stages/parse/input/input.h"

typedef struct {
    Scratch *scratch;
    gint64 start;
    guint64 size;
} FileCopy;

/* Reads `input` to its end. */
FileCopy file_copy_make(Input *input, Scratch *scratch);
/* Reads a range, or as much of it as the file holds. */
Input *file_copy_open(const FileCopy *copy, guint64 offset, guint64 size);

static inline gboolean file_copy_holds(const FileCopy *copy, guint64 offset, guint64 size) {
    return offset <= copy->size && size <= copy->size - offset;
}
