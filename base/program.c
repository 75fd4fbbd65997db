#include "base/program.h"

#include <glib-unix.h>
#include <locale.h>
#include <signal.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/error.h"
#include "base/files.h"
#include "base/portable.h"
#include "base/system.h"

#ifdef __APPLE__
#define UTF8_LOCALE "UTF-8"
#else
#define UTF8_LOCALE "C.UTF-8"
#endif

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

struct InterruptWatch {
    guint sources[G_N_ELEMENTS(interrupts)];
};

void program_prepare(void) {
    /* Text is UTF-8 and numbers have a decimal point, whatever the user's locale. */
    if (!portable_prepare())
        setlocale(LC_CTYPE, UTF8_LOCALE);
    /* Past a limit on file size, a write then fails as it does on a full disk. */
    signal(SIGXFSZ, SIG_IGN);
}

const char *program_self(void) {
    const char *launcher = portable_path("bin/sppipe");
    return launcher ? launcher : system_executable();
}

const char *program_file(void) {
    const char *loaded = portable_path("lib/program");
    return loaded ? loaded : system_executable();
}

char *program_path(GError **error) {
    char *path = path_resolve(program_self());
    if (!path)
        fail_errno(error, "find", "this program");
    return path;
}

gboolean machine_describe(char **name, char **system, GError **error) {
    struct utsname machine;
    if (uname(&machine) != 0)
        return fail_errno(error, "identify", "this machine");
    *name = g_strdup(machine.nodename);
    *system = g_strconcat(machine.sysname, " ", machine.release, NULL);
    return TRUE;
}

size_t machine_page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

InterruptWatch *interrupt_watch_new(GSourceFunc handler, gpointer data) {
    InterruptWatch *watch = g_new(InterruptWatch, 1);
    for (guint i = 0; i < G_N_ELEMENTS(interrupts); i++)
        watch->sources[i] = g_unix_signal_add(interrupts[i], handler, data);
    return watch;
}

void interrupt_watch_free(InterruptWatch *watch) {
    for (guint i = 0; i < G_N_ELEMENTS(interrupts); i++)
        g_source_remove(watch->sources[i]);
    g_free(watch);
}
