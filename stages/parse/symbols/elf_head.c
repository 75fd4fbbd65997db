#include "stages/parse/symbols/elf_head.h"

#include <elfutils/libdwelf.h>
#include <gelf.h>

const gboolean built_with_libdw = TRUE;

Elf *elf_open_bytes(char *bytes, size_t size) {
    elf_version(EV_CURRENT);
    g_autoptr(Elf) elf = elf_memory(bytes, size);
    return elf && elf_kind(elf) == ELF_K_ELF ? g_steal_pointer(&elf) : NULL;
}

void elf_close(Elf *elf) {
    elf_end(elf);
}

gboolean elf_lists_segments(Elf *elf) {
    size_t count = 0;
    return elf_getphdrnum(elf, &count) == 0;
}

char *elf_build_id(Elf *elf) {
    const void *bytes = NULL;
    gssize size = dwelf_elf_gnu_build_id(elf, &bytes);
    GString *hex = g_string_new(NULL);
    for (gssize i = 0; i < size; i++)
        g_string_append_printf(hex, "%02x", ((const guint8 *)bytes)[i]);
    return g_string_free(hex, !hex->len);
}

CodeSegment elf_code_segment(Elf *elf) {
    CodeSegment code = {0};
    GElf_Phdr header;
    for (int i = 0; gelf_getphdr(elf, i, &header); i++)
        if (header.p_type == PT_LOAD && header.p_flags & PF_X && header.p_memsz > code.size)
            code = (CodeSegment){header.p_vaddr, header.p_memsz, header.p_align, header.p_offset,
                                 header.p_filesz == header.p_memsz};
    return code;
}
