/* A run folder's log.txt, as tracecat keeps it: a line for each command that finished. */
#pragma once

#include <glib.h>

gboolean run_log_add(const char *folder, const char *command, char **arguments, GError **error);
