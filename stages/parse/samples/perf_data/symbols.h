/* The files that a recorded program ran, with the symbols that the recorder embedded for them. */
#pragma once

#include "stages/store/model/stacks.h"

/* The numbers are simpleperf's. */
typedef enum { DSO_KERNEL, DSO_MODULE, DSO_ELF, DSO_DEX, DSO_SYMBOL_MAP, DSO_UNKNOWN } DsoType;

typedef struct {
    NameId library; /* its name as shown */
    NameId build_id;
    DsoType type;
    CodeKind kind;
    gboolean is_art; /* the Android runtime */
    guint64 min_vaddr;
    guint64 min_vaddr_offset; /* where that lies in the file, or in memory for a module */
    gboolean has_offset;
    GArray *symbols;
    gboolean sorted;
} Dso;

enum { MAX_BUILD_ID_BYTES = 20 };

typedef struct Symbols Symbols;

Symbols *symbols_new(Names *names);
void symbols_free(Symbols *symbols);

/* Finds or adds the file. */
Dso *symbols_dso(Symbols *symbols, Text path);
Dso *symbols_kernel(Symbols *symbols);

void symbols_add(Symbols *symbols, Dso *dso, guint64 vaddr, guint64 size, Text name);
/* One entry of the `file` or the `file2` section. FALSE when it is broken. */
gboolean symbols_read_file(Symbols *symbols, Text entry);
gboolean symbols_read_file2(Symbols *symbols, Text entry);
/* The section of build ids. FALSE when it is broken. */
gboolean symbols_read_build_ids(Symbols *symbols, Text section);
/* The text of /proc/kallsyms. It serves when the kernel has no symbols yet. */
void symbols_read_kallsyms(Symbols *symbols, Text text);
gboolean symbols_are_empty(const Symbols *symbols);

/* The function at that address of the file, demangled, or NAME_NONE. */
NameId symbols_find(Symbols *symbols, Dso *dso, guint64 vaddr);
/* The dex file that defines a Java method, or NAME_NONE. */
NameId symbols_home_of(const Symbols *symbols, NameId method);
