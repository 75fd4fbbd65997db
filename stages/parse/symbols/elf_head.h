/* What the first bytes of an ELF file tell: enough to know which library it is. */
#pragma once

#include "base/text.h"

#define ELF_MAGIC TEXT("\177ELF")

/* If not, no file opens. */
extern const gboolean built_with_libdw;

typedef struct Elf Elf;

typedef struct {
    guint64 address;
    guint64 size;
    guint64 alignment;
    guint64 offset;
    gboolean has_offset; /* a file of debug data alone does not keep it */
} CodeSegment;

/* libelf can write to the bytes, which must outlast the result. NULL when they are not ELF. */
Elf *elf_open_bytes(char *bytes, size_t size);
void elf_close(Elf *elf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_close)

gboolean elf_lists_segments(Elf *elf);
/* In lower-case hex, or NULL. */
char *elf_build_id(Elf *elf);
/* The largest. Its size is 0 in a file that cannot be loaded, such as an object file. */
CodeSegment elf_code_segment(Elf *elf);
