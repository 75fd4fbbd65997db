/* Finds the functions at addresses of an ELF file, in its symbol table and its DWARF. */
#pragma once

#include "stages/parse/symbols/code_places.h"
#include "stages/parse/symbols/elf_head.h"

typedef enum { DETAIL_EXPORTS, DETAIL_SYMBOLS, DETAIL_INLINING } SymbolDetail;

/* Fills in each place, and hands it to `found` while its names last. Fails on a damaged file. */
gboolean elf_find_functions(Elf *elf, CodePlaces places, GFunc found, gpointer data,
                            SymbolDetail *detail, GError **error);
