/* The addresses of one library that need names, and what was found for each. */
#pragma once

#include <glib.h>

enum { MAX_INLINE_DEPTH = 64 };

typedef struct {
    guint64 address;
    const char *function; /* mangled, or NULL. Names belong to the library's file */
    GPtrArray *inlined;   /* const char *: into the function, the outermost first; can be NULL */
    guint64 owner;        /* the offset of the function's DWARF entry, or 0 */
} CodePlace;

typedef struct {
    CodePlace *at; /* in the order of their addresses */
    guint count;
} CodePlaces;

/* The first at or above the address; `count` when there is none. */
static inline guint code_places_from(CodePlaces places, guint64 address) {
    guint low = 0;
    for (guint high = places.count; low < high;) {
        guint middle = low + (high - low) / 2;
        if (places.at[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
