/* For the names that each event repeats, where a call to memcmp costs more than the comparison. */
#pragma once

#include "base/text.h"

/* Compares the first and the last `width` bytes, which may overlap. */
G_ALWAYS_INLINE static inline gboolean short_text_ends_equal(Text a, Text b, size_t width) {
    return memcmp(a.at, b.at, width) == 0 &&
           memcmp(text_end(a) - width, text_end(b) - width, width) == 0;
}

/* The same answer as text_equal, for any size. */
G_ALWAYS_INLINE static inline gboolean short_text_equal(Text a, Text b) {
    if (a.size != b.size)
        return FALSE;
    if (a.size >= 8 && a.size <= 16)
        return short_text_ends_equal(a, b, 8);
    if (a.size >= 4 && a.size < 8)
        return short_text_ends_equal(a, b, 4);
    return text_starts(a, b);
}
