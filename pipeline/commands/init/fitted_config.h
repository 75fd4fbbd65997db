#pragma once

#include <glib.h>

/* The text of a config for the captures in `folder`, to be saved at `path`. */
char *fitted_config(const char *folder, const char *path, GError **error);
