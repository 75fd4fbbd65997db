/* Help with a misspelt name. */
#pragma once

#include <glib.h>

/* "unknown KIND "WORD"; did you mean "NEAREST"?". `known` ends with NULL. */
char *spelling_complaint(const char *kind, const char *word, const char *const *known);

/* The same for the program's modules. */
char *spelling_unknown_module(const char *word);
/* And for their metrics. */
char *spelling_unknown_metric(const char *word);
