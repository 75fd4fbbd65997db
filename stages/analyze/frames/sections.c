#include "stages/analyze/frames/sections.h"

/* The last that matches counts. */
static const struct {
    const char *prefix;
    Section section;
} prefixes[] = {
    {"eglSwapBuffers", SECTION_GL_SWAP},
    {"QueuePresentKHR", SECTION_VULKAN_PRESENT},
    {"vkQueuePresentKHR", SECTION_VULKAN_PRESENT},
    {"queueBuffer", SECTION_QUEUE_BUFFER},
    {"DrawFrame", SECTION_UI_DRAW},
    {"Choreographer#doFrame", SECTION_UI_FRAME},
    {"Choreographer#doFrame - resynced", SECTION_UI_RESYNC},
};

guint8 *sections_by_name(const Names *names, gboolean swaps_only) {
    g_autofree guint8 *sections = g_new0(guint8, names_bound(names));
    gboolean any = FALSE;
    for (NameId id = 1; id < names_bound(names); id++) {
        for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++)
            if (g_str_has_prefix(names_text(names, id), prefixes[i].prefix))
                sections[id] = prefixes[i].section;
        any |= swaps_only ? section_is_swap(sections[id]) : sections[id] != SECTION_OTHER;
    }
    return any ? g_steal_pointer(&sections) : NULL;
}

gint64 section_vsync_id(const char *name) {
    gint64 id = g_ascii_strtoll(name + strcspn(name, "0123456789"), NULL, 10);
    return g_str_has_suffix(name, " -1") ? 0 : id;
}
