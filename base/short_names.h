/* Long names of processes, threads, windows and functions, for where room is short. A name loses
 * what says least first: the folder of its program, what it repeats, its template and function
 * arguments, and the first words of its package or namespace. All text is valid UTF-8. */
#pragma once

#include "base/text.h"

/* Whether a thread has the name that Android gives an app's main one: as much of the end of the
 * package as the kernel keeps, such as "om.example.game". */
gboolean thread_is_cut_package(Text thread, Text process);

/* "logd/logd.writer" in a thread's label "/system/bin/logd/logd.writer". */
const char *label_without_folder(const char *label);

/* Drops what says least, only as far as needed to have at most `letters`, from each name in a
 * sentence too. The result can be longer. */
char *short_name_uncut(const char *text, guint letters);
/* The same, and then cuts out its middle if it must. */
char *short_name(const char *name, guint letters);
/* The same for names (char *) that are shown together, so that each keeps the place where it
 * differs from the others. The array owns the new names. */
GPtrArray *short_names(const GPtrArray *names, guint letters);
