/* This process, and the machine that it runs on. */
#pragma once

#include <glib.h>

/* Sets the locale and the handling of signals. The first call in main(). */
void program_prepare(void);

/* A path that starts this very program, and one that reads it. On Linux, outside the portable
 * archive, they do so even once its file has been replaced. */
const char *program_self(void);
const char *program_file(void);
/* Where it is installed. */
char *program_path(GError **error);

/* The machine's name, and its system with the version: "Linux 6.1.0". */
gboolean machine_describe(char **name, char **system, GError **error);
size_t machine_page_bytes(void);

/* While it exists, Ctrl-C and the like do not end the program; GLib's main loop calls `handler`,
 * which returns G_SOURCE_CONTINUE. */
typedef struct InterruptWatch InterruptWatch;
InterruptWatch *interrupt_watch_new(GSourceFunc handler, gpointer data);
void interrupt_watch_free(InterruptWatch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InterruptWatch, interrupt_watch_free)
