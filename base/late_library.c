#include "base/late_library.h"

#include <gmodule.h>

#include "base/error.h"

static gboolean find_functions(const LateLibrary *library) {
    GModule *module = g_module_open(library->file, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    for (guint i = 0; module && i < library->count; i++)
        if (!g_module_symbol(module, library->names[i], &library->addresses[i]))
            return FALSE;
    return module != NULL;
}

gboolean late_library_load(LateLibrary *library, GError **error) {
    G_LOCK_DEFINE_STATIC(loading);
    G_LOCK(loading);
    gboolean loaded = library->loaded = library->loaded || find_functions(library);
    G_UNLOCK(loading);
    return loaded || FAIL(error, ERROR_UNSUPPORTED,
                          "the library %s is needed for this, and does not load: %s", library->file,
                          g_module_error());
}
