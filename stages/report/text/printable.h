/* Users' text and numbers, made fit for a cell, a chart or a terminal. */
#pragma once

#include <glib.h>

/* A copy in valid UTF-8 on one line. ASCII's control characters become their pictures (U+240A for
 * a line feed), and other characters that steer a display or break XML become U+FFFD. */
char *printable_text(const char *text);
/* The same, with an ellipsis for its middle if it would take over `max_width` columns. */
char *printable_within(const char *text, guint max_width);
/* The columns that valid UTF-8 takes: two for a CJK character, none for a combining mark. */
guint printable_width(const char *text);

enum { COLUMN_GAP = 2 };
/* Appends a cell of a terminal's table, padded to `width`, and the gap after it. */
void append_column(GString *line, const char *printable, guint width, gboolean right_aligned);
/* Appends the lines of such a table. `cells` are any texts, row after row. */
void append_table(GString *text, const char *const *cells, guint rows, guint columns,
                  guint max_cell_width);

/* Rounds only the fraction, to keep that many significant digits: less to print and to pack. */
double round_to_digits(double value, int digits);

/* "name (unit)", or only the name when the unit is NULL or empty. */
char *name_with_unit(const char *name, const char *unit);
/* How many decimals are worth showing of a value in that unit. */
int decimals_for(double value, const char *unit);

enum { MAX_DECIMALS = 6 };
