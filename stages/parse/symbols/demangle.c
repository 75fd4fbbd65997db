#include "stages/parse/symbols/demangle.h"

#include <libiberty/demangle.h>

NameId symbol_demangle(Names *names, const char *symbol) {
    /* Android's linker puts a prefix on its own copy of each function. */
    gboolean in_linker = g_str_has_prefix(symbol, "__dl_");
    const char *bare = symbol + (in_linker ? strlen("__dl_") : 0);
    g_autofree char *plain = g_str_has_prefix(bare, "_Z") || g_str_has_prefix(bare, "_R")
                                 ? cplus_demangle(bare, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI)
                                 : NULL;
    g_autofree char *name = g_strconcat(in_linker ? "[linker]" : "", plain ? plain : bare, NULL);
    return names_intern(names, text_of(name));
}
