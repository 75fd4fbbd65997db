#include "stages/parse/symbols/elf_functions.h"

#include <gelf.h>

#include "base/error.h"
#include "stages/parse/symbols/dwarf_functions.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dwarf, dwarf_end)

static gboolean read_symbols(Elf *elf, Elf_Scn *section, const GElf_Shdr *header, gboolean is_arm,
                             CodePlaces places) {
    Elf_Data *table = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; table && gelf_getsym(table, i, &symbol); i++) {
        int type = GELF_ST_TYPE(symbol.st_info);
        if ((type != STT_FUNC && type != STT_GNU_IFUNC) || symbol.st_shndx == SHN_UNDEF)
            continue;
        /* The lowest bit marks Thumb code. */
        guint64 start = symbol.st_value & ~(guint64)is_arm;
        for (guint at = code_places_from(places, start);
             at < places.count && places.at[at].address - start < symbol.st_size; at++) {
            if (!places.at[at].function &&
                !(places.at[at].function = elf_strptr(elf, header->sh_link, symbol.st_name)))
                return FALSE;
        }
    }
    return table != NULL;
}

static gboolean read_sections(Elf *elf, CodePlaces places, SymbolDetail *detail, GError **error) {
    GElf_Ehdr file;
    size_t count = 0;
    size_t names = 0;
    if (!gelf_getehdr(elf, &file) || elf_getshdrnum(elf, &count) || (file.e_shoff && !count))
        return FAIL(error, ERROR_CUT_SHORT, "it ends before its list of sections");
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name || ((header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM) &&
                      !read_symbols(elf, section, &header, file.e_machine == EM_ARM, places)))
            return FAIL(error, ERROR_CORRUPT, "its section %zu is damaged", elf_ndxscn(section));
        if (header.sh_type == SHT_SYMTAB)
            *detail = MAX(*detail, DETAIL_SYMBOLS);
        if (header.sh_type != SHT_NOBITS && g_str_has_suffix(name, "debug_info"))
            *detail = DETAIL_INLINING;
    }
    return TRUE;
}

gboolean elf_find_functions(Elf *elf, CodePlaces places, GFunc found, gpointer data,
                            SymbolDetail *detail, GError **error) {
    *detail = DETAIL_EXPORTS;
    if (!read_sections(elf, places, detail, error))
        return FALSE;
    gboolean has_dwarf = *detail == DETAIL_INLINING;
    g_autoptr(Dwarf) dwarf = has_dwarf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    gboolean whole = !has_dwarf || (dwarf && dwarf_find_functions(dwarf, places));
    for (guint i = 0; i < places.count; i++) {
        if (whole)
            found(&places.at[i], data);
        g_clear_pointer(&places.at[i].inlined, g_ptr_array_unref);
    }
    return whole || FAIL(error, ERROR_CORRUPT, "its DWARF cannot be read: %s", dwarf_errmsg(-1));
}
