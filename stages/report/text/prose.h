/* Sentences that remember which of their words are users' own, as Markdown must fence those. */
#pragma once

#include <glib.h>

/* Stands before and after each such name. No printable text has it. */
#define PROSE_MARK "\x1f"

/* Appends the name, made printable and short enough for a sentence. */
void prose_add_name(GString *prose, const char *name);
/* "a", "a and b" or "a, b and c", of const char *. `last` is "and" or "or". */
void prose_add_names(GString *prose, const GPtrArray *names, const char *last);
/* "two", or "12". */
void prose_add_count(GString *prose, guint count);
/* "4.3 ms", or "4.1 to 4.6 ms" when the two are not shown alike. Takes over both. */
void prose_add_range(GString *prose, char *low, char *high);
/* Without the marks. */
char *prose_plain(const char *prose);
