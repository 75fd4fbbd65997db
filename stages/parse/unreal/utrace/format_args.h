/* A bookmark's text, from its printf format and the arguments as a trace packs them. */
#pragma once

#include "base/text.h"

/* Widths are ignored. A conversion that has no argument stays as it is written. */
char *format_args_apply(const char *format, Text packed);
