/* The slices that Android and its graphics drivers mark a frame's steps with. */
#pragma once

#include "base/names.h"

typedef enum {
    SECTION_OTHER,
    SECTION_GL_SWAP,
    SECTION_VULKAN_PRESENT,
    SECTION_QUEUE_BUFFER,
    SECTION_UI_DRAW,   /* Android's own render thread draws a window */
    SECTION_UI_FRAME,  /* the main thread prepares that */
    SECTION_UI_RESYNC, /* inside that: it began late, and took a later vsync id */
} Section;

static inline gboolean section_is_swap(Section section) {
    return section >= SECTION_GL_SWAP && section <= SECTION_QUEUE_BUFFER;
}

/* A Section for each NameId. NULL when no name is a swap's or, unless `swaps_only`, any other
 * section's, which saves reading the slices. */
guint8 *sections_by_name(const Names *names, gboolean swaps_only);
/* The vsync id in a section's name, or 0. */
gint64 section_vsync_id(const char *name);
