#include "stages/parse/samples/perf_data/maps.h"

/* One address space. A forked child shares its parent's until either changes it. */
typedef struct {
    Maps *maps;
    guint users;
    GTree *mappings; /* Mapping *, which do not overlap, by address */
} Space;

struct Maps {
    GHashTable *spaces; /* pid -> Space * */
    gint64 mappings;
};

static void space_release(gpointer data) {
    Space *space = data;
    if (--space->users)
        return;
    space->maps->mappings -= g_tree_nnodes(space->mappings);
    g_tree_unref(space->mappings);
    g_free(space);
}

Maps *maps_new(void) {
    Maps *maps = g_new0(Maps, 1);
    maps->spaces = g_hash_table_new_full(NULL, NULL, NULL, space_release);
    return maps;
}

void maps_free(Maps *maps) {
    g_hash_table_unref(maps->spaces);
    g_free(maps);
}

/* Mappings that overlap compare as equal. */
static int by_place(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused) {
    const Mapping *first = a;
    const Mapping *second = b;
    return (first->start > second->last) - (first->last < second->start);
}

static void insert(Space *space, const Mapping *mapping) {
    Mapping *kept = g_memdup2(mapping, sizeof *mapping);
    g_tree_insert(space->mappings, kept, kept);
    space->maps->mappings++;
}

static gboolean copy_mapping(gpointer mapping, G_GNUC_UNUSED gpointer value, gpointer space) {
    insert(space, mapping);
    return FALSE;
}

static Space *own_space(Maps *maps, gint32 pid) {
    Space *shared = g_hash_table_lookup(maps->spaces, GINT_TO_POINTER(pid));
    if (shared && shared->users == 1)
        return shared;
    Space *space = g_new(Space, 1);
    *space = (Space){maps, 1, g_tree_new_full(by_place, NULL, g_free, NULL)};
    if (shared)
        g_tree_foreach(shared->mappings, copy_mapping, space);
    g_hash_table_replace(maps->spaces, GINT_TO_POINTER(pid), space);
    return space;
}

gboolean maps_add(Maps *maps, gint32 pid, Mapping mapping) {
    Space *space = own_space(maps, pid);
    const Mapping *overlapped = NULL;
    while ((overlapped = g_tree_lookup(space->mappings, &mapping))) {
        Mapping below = *overlapped;
        Mapping above = *overlapped;
        g_tree_remove(space->mappings, &below);
        maps->mappings--;
        if (below.start < mapping.start) {
            below.last = mapping.start - 1;
            insert(space, &below);
        }
        if (above.last > mapping.last) {
            above.file_offset += mapping.last + 1 - above.start;
            above.start = mapping.last + 1;
            insert(space, &above);
        }
    }
    insert(space, &mapping);
    return maps->mappings <= MAX_MAPPINGS;
}

void maps_fork(Maps *maps, gint32 parent, gint32 child) {
    Space *space = g_hash_table_lookup(maps->spaces, GINT_TO_POINTER(parent));
    if (space) {
        space->users++;
        g_hash_table_replace(maps->spaces, GINT_TO_POINTER(child), space);
    }
}

Mapping *maps_find(const Maps *maps, gint32 pid, guint64 address) {
    const Space *space = g_hash_table_lookup(maps->spaces, GINT_TO_POINTER(pid));
    return space ? g_tree_lookup(space->mappings, &(Mapping){address, address}) : NULL;
}

static AddressKind address_kind(const Mapping *mapping) {
    DsoType type = mapping->dso->type;
    if (mapping->is_jit || type == DSO_KERNEL || type == DSO_SYMBOL_MAP)
        return ADDRESS_RUNTIME;
    return type == DSO_MODULE || type == DSO_ELF ? ADDRESS_VIRTUAL : ADDRESS_FILE_OFFSET;
}

CodeMappingId mapping_id(Mapping *mapping, Profile *profile) {
    if (mapping->id)
        return mapping->id;
    AddressKind addresses = address_kind(mapping);
    CodeMapping kept = {
        mapping->dso->library, mapping->build_id ? mapping->build_id : mapping->dso->build_id,
        addresses, addresses == ADDRESS_RUNTIME ? 0 : mapping->mapped_offset, mapping->mapped_size};
    return mapping->id = code_mappings_intern(profile->mappings, kept);
}

guint64 mapping_vaddr(const Mapping *mapping, guint64 address) {
    const Dso *dso = mapping->dso;
    guint64 within = address - mapping->start;
    if (address_kind(mapping) == ADDRESS_RUNTIME)
        return address;
    if (dso->type == DSO_MODULE)
        return within - dso->min_vaddr_offset + dso->min_vaddr;
    if (dso->type != DSO_ELF)
        return within + mapping->file_offset;
    return within + dso->min_vaddr +
           (dso->has_offset ? mapping->file_offset - dso->min_vaddr_offset : 0);
}
