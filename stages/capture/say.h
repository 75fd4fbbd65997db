/* How a recording speaks to the user. */
#pragma once

#include <glib.h>

/* Tells the user one line. */
typedef void (*Say)(const char *format, ...) G_GNUC_PRINTF(1, 2);
