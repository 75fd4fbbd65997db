/* Help with a misspelt name. */
#pragma once

#include <glib.h>

/* "unknown KIND "WORD"", and then a name that is near it, or else the choices if they are few.
 * `known` ends with NULL. */
char *spelling_complaint(const char *kind, const char *word, const char *const *known);

/* The same for the program's modules. */
char *spelling_unknown_module(const char *word);
/* And for their metrics. */
char *spelling_unknown_metric(const char *word);
