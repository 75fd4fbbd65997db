/* Walks each unit that holds a wanted address once. libdw's own look-up starts afresh for each
 * address, and needs .debug_aranges, which clang does not write. */
#include "stages/parse/symbols/dwarf_functions.h"

#include <dwarf.h>

enum { MAX_NESTING = 1024 };

static const char *name_of(Dwarf_Die *entry) {
    static const guint kinds[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    Dwarf_Attribute attribute;
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (dwarf_attr_integrate(entry, kinds[i], &attribute))
            return dwarf_formstring(&attribute);
    return NULL;
}

/* A linker folds equal functions into one, so the first to claim a place keeps it. */
static void claim(CodePlace *place, Dwarf_Die *entry, guint64 owner) {
    int tag = dwarf_tag(entry);
    if (tag == DW_TAG_subprogram && !place->owner) {
        place->owner = owner;
        if (!place->function)
            place->function = name_of(entry);
    }
    const char *name =
        tag == DW_TAG_inlined_subroutine && place->owner == owner ? name_of(entry) : NULL;
    if (name && !place->inlined)
        place->inlined = g_ptr_array_new();
    if (name && place->inlined->len < MAX_INLINE_DEPTH)
        g_ptr_array_add(place->inlined, (gpointer)name);
}

/* Returns whether the entry's code holds any place. */
static gboolean claim_places(Dwarf_Die *entry, CodePlaces places, guint64 owner) {
    gboolean holds_any = FALSE;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &start, &end)) > 0;) {
        /* Code that the linker dropped is left at address 0 or 1. */
        for (guint at = code_places_from(places, start);
             start > 1 && at < places.count && places.at[at].address < end; at++) {
            claim(&places.at[at], entry, owner);
            holds_any = TRUE;
        }
    }
    return holds_any;
}

static gboolean walk_children(Dwarf_Die *parent, CodePlaces places, guint64 owner, int depth) {
    Dwarf_Die entry;
    int status = depth < MAX_NESTING ? dwarf_child(parent, &entry) : 1;
    for (; status == 0; status = dwarf_siblingof(&entry, &entry)) {
        int tag = dwarf_tag(&entry);
        guint64 function = tag == DW_TAG_subprogram ? dwarf_dieoffset(&entry) : owner;
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
            claim_places(&entry, places, function);
        /* Even a function that holds no place: a lambda's entry lies inside its author's. */
        if (!walk_children(&entry, places, function, depth + 1))
            return FALSE;
    }
    return status > 0;
}

gboolean dwarf_find_functions(Dwarf *dwarf, CodePlaces places) {
    Dwarf_CU *unit = NULL;
    Dwarf_Die root;
    int status = 0;
    while ((status = dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &root, NULL)) == 0)
        if (!root.addr || (claim_places(&root, places, 0) && !walk_children(&root, places, 0, 0)))
            return FALSE;
    return status > 0;
}
