/* What each process had mapped where, as the records go by. */
#pragma once

#include "stages/parse/samples/perf_data/symbols.h"

enum { KERNEL_PID = -1, MAX_MAPPINGS = 4 << 20 };

typedef struct {
    guint64 start;
    guint64 last;
    guint64 file_offset; /* of `start` */
    Dso *dso;
    gboolean is_jit;
    /* These stay as they are when a part of it is replaced. */
    guint64 mapped_offset;
    guint64 mapped_size;
    NameId build_id;  /* NAME_NONE leaves it to `dso` */
    CodeMappingId id; /* once a sample lies in it */
} Mapping;

typedef struct Maps Maps;

Maps *maps_new(void);
void maps_free(Maps *maps);

/* The mapping replaces what it overlaps. FALSE when all processes hold over MAX_MAPPINGS. */
gboolean maps_add(Maps *maps, gint32 pid, Mapping mapping);
void maps_fork(Maps *maps, gint32 parent, gint32 child);
/* NULL when nothing is mapped there. Valid until the maps change. */
Mapping *maps_find(const Maps *maps, gint32 pid, guint64 address);

/* The address as the symbols of the mapped file count it. */
guint64 mapping_vaddr(const Mapping *mapping, guint64 address);
/* It, as the profile keeps it. */
CodeMappingId mapping_id(Mapping *mapping, Profile *profile);
