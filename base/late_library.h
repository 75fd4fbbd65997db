/* A shared library that is loaded when it is first needed. The few that most jobs never use bring
 * dozens of others, and loading those would take longer than parsing a short trace.
 *
 *     #define FUNCTIONS(X) X(curl_, easy_init) X(curl_, easy_perform)
 *     LATE_LIBRARY(curl, LIBRARY_FILE("curl", 4), FUNCTIONS);
 *
 *     if (late_library_load(&curl_library, error))
 *         handle = curl.easy_init();
 *
 * dpkg-shlibdeps cannot see such a library, so packaging/CMakeLists.txt names its package.
 * The portable archive finds it by its name in the program. */
#pragma once

#include <glib.h>

#ifdef G_OS_WIN32
#define LIBRARY_FILE(name, abi) "lib" name "-" #abi ".dll"
#elif defined(__APPLE__)
#define LIBRARY_FILE(name, abi) "@rpath/lib" name "." #abi ".dylib"
#else
#define LIBRARY_FILE(name, abi) "lib" name ".so." #abi
#endif

typedef struct {
    const char *file;
    const char *const *names;
    gpointer *addresses;
    guint count;
    gboolean loaded;
} LateLibrary;

#define LATE_POINTER(prefix, name) __typeof__(prefix##name) *(name);
#define LATE_NAME(prefix, name) #prefix #name,

/* Defines `table`, which has a pointer for each function, and the LateLibrary `table`_library. */
#define LATE_LIBRARY(table, file, FUNCTIONS)                                                       \
    static const char *const table##_names[] = {FUNCTIONS(LATE_NAME)};                             \
    static union {                                                                                 \
        struct {                                                                                   \
            FUNCTIONS(LATE_POINTER)                                                                \
        };                                                                                         \
        gpointer addresses[G_N_ELEMENTS(table##_names)];                                           \
    }(table);                                                                                      \
    static LateLibrary table##_library = {file, table##_names, (table).addresses,                  \
                                          G_N_ELEMENTS(table##_names)}

/* Any thread may call it, any number of times. The library then stays. */
gboolean late_library_load(LateLibrary *library, GError **error);
