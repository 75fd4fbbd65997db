/* Text written so that a config reads it back unchanged. */
#pragma once

#include <glib.h>

/* A YAML scalar, bare where that is safe. Bytes that are not UTF-8 become U+FFFD. */
char *quote_for_config(const char *text);
